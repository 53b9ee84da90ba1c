DROP INDEX "reviews_pending";--> statement-breakpoint
CREATE INDEX "reviews_pending" ON "reviews" USING btree ("workspace","seq","tool") WHERE "reviews"."status" = 'pending';--> statement-breakpoint
-- Signatures now set two bits for each run of characters. The server makes the summaries again.
DELETE FROM "blocks";
