-- AlterTable
ALTER TABLE "clusters" ADD COLUMN     "awaits_labels" BOOLEAN NOT NULL DEFAULT false;
