-- AlterTable
ALTER TABLE "cluster_leases" ADD COLUMN     "pods_by_namespace" JSONB;
