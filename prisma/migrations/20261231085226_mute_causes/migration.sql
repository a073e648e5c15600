-- AlterTable
ALTER TABLE "findings" ADD COLUMN     "causes" TEXT[],
ADD COLUMN     "muted_causes" TEXT[];
