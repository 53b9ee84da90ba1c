CREATE TABLE "anchoring" (
	"workspace" text PRIMARY KEY NOT NULL,
	"due_at" timestamptz NOT NULL,
	"turn" bigint NOT NULL,
	"anchored" text,
	"submission" text,
	"failures" integer DEFAULT 0 NOT NULL,
	"error" text
);
--> statement-breakpoint
CREATE TABLE "anchors" (
	"workspace" text NOT NULL,
	"turn" bigint NOT NULL,
	"size" bigint NOT NULL,
	"checkpoint" text NOT NULL,
	"service" text NOT NULL,
	"statement" "bytea" NOT NULL,
	"receipt" "bytea" NOT NULL,
	"sent_at" timestamptz NOT NULL,
	"anchored_at" timestamptz NOT NULL,
	CONSTRAINT "anchors_workspace_turn_pk" PRIMARY KEY("workspace","turn")
);
