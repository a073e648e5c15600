-- AlterTable
ALTER TABLE "users" ADD COLUMN     "confirmed_at" TIMESTAMPTZ(3),
ADD COLUMN     "next_check_at" TIMESTAMPTZ(3),
ADD COLUMN     "refresh_token" TEXT,
ADD COLUMN     "refused_at" TIMESTAMPTZ(3),
ADD COLUMN     "unanswered_since" TIMESTAMPTZ(3);

-- Until they bring a refresh token, the provider's last word on each person is their last sign-in.
UPDATE "users" SET "confirmed_at" = COALESCE("last_sign_in_at", "created_at") WHERE "external_id" IS NOT NULL;
