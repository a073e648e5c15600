-- AlterTable
ALTER TABLE "cluster_leases" ADD COLUMN     "node_cursor" TEXT;
