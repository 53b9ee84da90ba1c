CREATE TABLE "signing" (
	"workspace" text PRIMARY KEY NOT NULL,
	"revision" bigint NOT NULL,
	"checkpoint" text,
	"alarm" text,
	"clearing" text
);
--> statement-breakpoint
CREATE TABLE "tiles" (
	"workspace" text NOT NULL,
	"level" integer NOT NULL,
	"index" integer NOT NULL,
	"hashes" "bytea" NOT NULL,
	CONSTRAINT "tiles_workspace_level_index_pk" PRIMARY KEY("workspace","level","index")
);
