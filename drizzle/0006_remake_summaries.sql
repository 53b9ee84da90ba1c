-- Short runs of characters now hash to other bits. The server makes the summaries again.
DELETE FROM "blocks";
