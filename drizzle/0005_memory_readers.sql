DROP INDEX "memories_by_term";--> statement-breakpoint
CREATE INDEX "memories_by_term" ON "memories" USING gin ((terms || case when shared then '*' else agent end)) WITH (gin_pending_list_limit=256);