CREATE TABLE "accounts" (
	"id" text PRIMARY KEY NOT NULL,
	"user_id" text NOT NULL,
	"provider_id" text NOT NULL,
	"account_id" text NOT NULL,
	"password" text,
	"access_token" text,
	"refresh_token" text,
	"id_token" text,
	"access_token_expires_at" timestamp with time zone,
	"refresh_token_expires_at" timestamp with time zone,
	"scope" text,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	"updated_at" timestamp with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "keys" (
	"id" text PRIMARY KEY NOT NULL,
	"workspace" text NOT NULL,
	"participant" text NOT NULL,
	"hash" text NOT NULL,
	"hint" text NOT NULL,
	"relay" boolean DEFAULT false NOT NULL,
	"created_at" timestamptz NOT NULL,
	CONSTRAINT "keys_hash_unique" UNIQUE("hash")
);
--> statement-breakpoint
CREATE TABLE "members" (
	"workspace" text NOT NULL,
	"participant" text NOT NULL,
	"role" text NOT NULL,
	"name" text NOT NULL,
	"user_id" text,
	"invitation_hash" text,
	"invitation_expires_at" timestamptz,
	"invited_by_operator" boolean DEFAULT false NOT NULL,
	CONSTRAINT "members_workspace_participant_pk" PRIMARY KEY("workspace","participant"),
	CONSTRAINT "members_invitationHash_unique" UNIQUE("invitation_hash")
);
--> statement-breakpoint
CREATE TABLE "sessions" (
	"id" text PRIMARY KEY NOT NULL,
	"user_id" text NOT NULL,
	"token" text NOT NULL,
	"expires_at" timestamp with time zone NOT NULL,
	"ip_address" text,
	"user_agent" text,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	"updated_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "sessions_token_unique" UNIQUE("token")
);
--> statement-breakpoint
CREATE TABLE "users" (
	"id" text PRIMARY KEY NOT NULL,
	"name" text NOT NULL,
	"email" text NOT NULL,
	"email_verified" boolean NOT NULL,
	"image" text,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	"updated_at" timestamp with time zone DEFAULT now() NOT NULL,
	CONSTRAINT "users_email_unique" UNIQUE("email")
);
--> statement-breakpoint
CREATE TABLE "verifications" (
	"id" text PRIMARY KEY NOT NULL,
	"identifier" text NOT NULL,
	"value" text NOT NULL,
	"expires_at" timestamp with time zone NOT NULL,
	"created_at" timestamp with time zone DEFAULT now() NOT NULL,
	"updated_at" timestamp with time zone DEFAULT now() NOT NULL
);
--> statement-breakpoint
CREATE TABLE "viewers" (
	"workspace" text NOT NULL,
	"participant" text NOT NULL,
	"review_id" text NOT NULL,
	"seen_at" timestamptz NOT NULL,
	CONSTRAINT "viewers_workspace_participant_pk" PRIMARY KEY("workspace","participant")
);
--> statement-breakpoint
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
--> statement-breakpoint
CREATE TABLE "attendance" (
	"workspace" text NOT NULL,
	"according" text NOT NULL,
	"participant" text NOT NULL,
	"present" boolean NOT NULL,
	CONSTRAINT "attendance_workspace_according_participant_pk" PRIMARY KEY("workspace","according","participant")
);
--> statement-breakpoint
CREATE TABLE "entries" (
	"workspace" text NOT NULL,
	"seq" bigint NOT NULL,
	"arrived" text NOT NULL,
	"envelope" text NOT NULL,
	"prev_hash" text NOT NULL,
	"recorded_by" text NOT NULL,
	"task_id" text,
	CONSTRAINT "entries_workspace_seq_pk" PRIMARY KEY("workspace","seq")
);
--> statement-breakpoint
CREATE TABLE "requests" (
	"id" text PRIMARY KEY NOT NULL,
	"workspace" text NOT NULL,
	"agent" text NOT NULL,
	"idempotency_key" text,
	"fingerprint" text NOT NULL,
	"run_id" text,
	"conversation_id" text,
	"scope" text,
	"tools" text NOT NULL,
	"explanations" text NOT NULL
);
--> statement-breakpoint
CREATE TABLE "reviews" (
	"id" text PRIMARY KEY NOT NULL,
	"workspace" text NOT NULL,
	"seq" bigint NOT NULL,
	"created_at" timestamptz NOT NULL,
	"agent" text NOT NULL,
	"request_id" text NOT NULL,
	"editable" boolean NOT NULL,
	"wants" text NOT NULL,
	"state" text NOT NULL,
	"artefact" text NOT NULL,
	"proposed" text,
	"digest" text NOT NULL,
	"requirements" text NOT NULL,
	"approvers" text NOT NULL,
	"deadline" timestamptz,
	"steps" text NOT NULL,
	"run" text,
	"delegator" text NOT NULL,
	"relay" text,
	"chap" text,
	"status" text NOT NULL,
	"tool" text NOT NULL,
	"risk" text,
	"preview" text NOT NULL,
	"likeness" text NOT NULL,
	"closed_seq" bigint
);
--> statement-breakpoint
CREATE TABLE "workspaces" (
	"id" text PRIMARY KEY NOT NULL,
	"chain_length" bigint NOT NULL,
	"chain_head" text NOT NULL,
	"rules" text NOT NULL,
	"stop" text
);
--> statement-breakpoint
CREATE TABLE "facets" (
	"workspace" text NOT NULL,
	"seq" bigint NOT NULL,
	"day" date NOT NULL,
	"method" text NOT NULL,
	"person" text,
	"agent" text,
	"tool" text,
	"decision" text,
	"decider" text,
	"waited_ms" bigint,
	"intent" text,
	"tags" text[],
	"paths" text[],
	"ran" text,
	CONSTRAINT "facets_workspace_seq_pk" PRIMARY KEY("workspace","seq")
);
--> statement-breakpoint
CREATE TABLE "deliveries" (
	"id" bigint PRIMARY KEY GENERATED ALWAYS AS IDENTITY (sequence name "deliveries_id_seq" INCREMENT BY 1 MINVALUE 1 MAXVALUE 9223372036854775807 START WITH 1 CACHE 1),
	"webhook" text NOT NULL,
	"type" text NOT NULL,
	"at" timestamptz NOT NULL,
	"news" text,
	"status" text DEFAULT 'pending' NOT NULL,
	"attempts" integer DEFAULT 0 NOT NULL,
	"due_at" timestamptz DEFAULT now() NOT NULL,
	"result" text
);
--> statement-breakpoint
CREATE TABLE "webhooks" (
	"id" text PRIMARY KEY NOT NULL,
	"workspace" text NOT NULL,
	"format" text NOT NULL,
	"target" text NOT NULL,
	"events" text[] NOT NULL,
	"rests_until" timestamptz DEFAULT now() NOT NULL
);
--> statement-breakpoint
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
--> statement-breakpoint
ALTER TABLE "accounts" ADD CONSTRAINT "accounts_user_id_users_id_fk" FOREIGN KEY ("user_id") REFERENCES "public"."users"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "keys" ADD CONSTRAINT "keys_workspace_workspaces_id_fk" FOREIGN KEY ("workspace") REFERENCES "public"."workspaces"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "members" ADD CONSTRAINT "members_workspace_workspaces_id_fk" FOREIGN KEY ("workspace") REFERENCES "public"."workspaces"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "members" ADD CONSTRAINT "members_user_id_users_id_fk" FOREIGN KEY ("user_id") REFERENCES "public"."users"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "sessions" ADD CONSTRAINT "sessions_user_id_users_id_fk" FOREIGN KEY ("user_id") REFERENCES "public"."users"("id") ON DELETE cascade ON UPDATE no action;--> statement-breakpoint
ALTER TABLE "viewers" ADD CONSTRAINT "viewers_workspace_workspaces_id_fk" FOREIGN KEY ("workspace") REFERENCES "public"."workspaces"("id") ON DELETE no action ON UPDATE no action;--> statement-breakpoint
CREATE INDEX "accounts_by_user" ON "accounts" USING btree ("user_id");--> statement-breakpoint
CREATE INDEX "keys_by_member" ON "keys" USING btree ("workspace","participant");--> statement-breakpoint
CREATE INDEX "members_by_user" ON "members" USING btree ("user_id");--> statement-breakpoint
CREATE INDEX "sessions_by_user" ON "sessions" USING btree ("user_id");--> statement-breakpoint
CREATE INDEX "entries_by_task" ON "entries" USING btree ("task_id");--> statement-breakpoint
CREATE UNIQUE INDEX "requests_by_idempotency_key" ON "requests" USING btree ("workspace","agent","idempotency_key") WHERE "requests"."idempotency_key" is not null;--> statement-breakpoint
CREATE INDEX "requests_by_run" ON "requests" USING btree ("run_id") WHERE "requests"."run_id" is not null;--> statement-breakpoint
CREATE INDEX "reviews_in_order" ON "reviews" USING btree ("workspace","seq");--> statement-breakpoint
CREATE INDEX "reviews_by_request" ON "reviews" USING btree ("request_id");--> statement-breakpoint
CREATE INDEX "reviews_by_likeness" ON "reviews" USING btree ("likeness","seq");--> statement-breakpoint
CREATE INDEX "reviews_pending" ON "reviews" USING btree ("workspace","seq") WHERE "reviews"."status" = 'pending';--> statement-breakpoint
CREATE INDEX "reviews_due" ON "reviews" USING btree ("deadline") WHERE "reviews"."status" = 'pending' and "reviews"."deadline" is not null;--> statement-breakpoint
CREATE INDEX "reviews_closed" ON "reviews" USING btree ("workspace","closed_seq") WHERE "reviews"."closed_seq" is not null;--> statement-breakpoint
CREATE INDEX "reviews_closed_by_tool" ON "reviews" USING btree ("workspace","tool","closed_seq") WHERE "reviews"."closed_seq" is not null;--> statement-breakpoint
CREATE INDEX "facets_by_day" ON "facets" USING btree ("workspace","day","seq") WHERE "facets"."day" is not null;--> statement-breakpoint
CREATE INDEX "facets_by_method" ON "facets" USING btree ("workspace","method","seq") WHERE "facets"."method" is not null;--> statement-breakpoint
CREATE INDEX "facets_by_person" ON "facets" USING btree ("workspace","person","seq") WHERE "facets"."person" is not null;--> statement-breakpoint
CREATE INDEX "facets_by_agent" ON "facets" USING btree ("workspace","agent","seq") WHERE "facets"."agent" is not null;--> statement-breakpoint
CREATE INDEX "facets_by_tool" ON "facets" USING btree ("workspace","tool","seq") WHERE "facets"."tool" is not null;--> statement-breakpoint
CREATE INDEX "facets_by_decision" ON "facets" USING btree ("workspace","decision","seq") WHERE "facets"."decision" is not null;--> statement-breakpoint
CREATE INDEX "facets_by_decider" ON "facets" USING btree ("workspace","decider","seq") WHERE "facets"."decider" is not null;--> statement-breakpoint
CREATE INDEX "facets_by_intent" ON "facets" USING btree ("workspace","intent","seq") WHERE "facets"."intent" is not null;--> statement-breakpoint
CREATE INDEX "facets_by_ran" ON "facets" USING btree ("workspace","ran","seq") WHERE "facets"."ran" is not null;--> statement-breakpoint
CREATE INDEX "facets_by_tags" ON "facets" USING gin ("tags") WHERE "facets"."tags" is not null;--> statement-breakpoint
CREATE INDEX "facets_by_paths" ON "facets" USING gin ("paths") WHERE "facets"."paths" is not null;--> statement-breakpoint
CREATE INDEX "deliveries_in_order" ON "deliveries" USING btree ("webhook","id");--> statement-breakpoint
CREATE INDEX "deliveries_due" ON "deliveries" USING btree ("webhook","due_at") WHERE "deliveries"."status" = 'pending';--> statement-breakpoint
CREATE INDEX "deliveries_by_age" ON "deliveries" USING btree ("at");--> statement-breakpoint
CREATE INDEX "webhooks_by_workspace" ON "webhooks" USING btree ("workspace");