-- AlterTable
ALTER TABLE "clusters" ADD COLUMN     "admission" JSONB NOT NULL DEFAULT '{}';
