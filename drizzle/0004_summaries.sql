CREATE TABLE "blocks" (
	"workspace" text NOT NULL,
	"block" integer NOT NULL,
	"link" text NOT NULL,
	CONSTRAINT "blocks_workspace_block_pk" PRIMARY KEY("workspace","block")
);
--> statement-breakpoint
CREATE TABLE "summaries" (
	"workspace" text NOT NULL,
	"block" integer NOT NULL,
	"kind" text NOT NULL,
	"key" text NOT NULL,
	"data" "bytea" NOT NULL,
	CONSTRAINT "summaries_workspace_kind_key_block_pk" PRIMARY KEY("workspace","kind","key","block")
);
--> statement-breakpoint
DROP INDEX "facets_by_day";--> statement-breakpoint
DROP INDEX "facets_by_method";--> statement-breakpoint
DROP INDEX "facets_by_person";--> statement-breakpoint
DROP INDEX "facets_by_agent";--> statement-breakpoint
DROP INDEX "facets_by_tool";--> statement-breakpoint
DROP INDEX "facets_by_decision";--> statement-breakpoint
DROP INDEX "facets_by_decider";--> statement-breakpoint
DROP INDEX "facets_by_intent";--> statement-breakpoint
DROP INDEX "facets_by_ran";--> statement-breakpoint
DROP INDEX "facets_by_tags";--> statement-breakpoint
DROP INDEX "facets_by_paths";--> statement-breakpoint
DROP INDEX "reviews_pending";--> statement-breakpoint
CREATE INDEX "summaries_by_block" ON "summaries" USING btree ("workspace","block");--> statement-breakpoint
CREATE INDEX "memories_from_agents" ON "memories" USING btree ("workspace","origin","id") WHERE "memories"."origin" <> 'precedent';--> statement-breakpoint
CREATE INDEX "reviews_pending" ON "reviews" USING btree ("workspace","seq","tool") WHERE "reviews"."status" = 'pending';--> statement-breakpoint
-- Signatures do not compress, and are read whole, so they stay in their rows.
ALTER TABLE "summaries" SET (toast_tuple_target = 8160);
