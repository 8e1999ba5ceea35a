-- When the server was not serving, so that no clock is charged for it. This format's rooms may
-- also have the rules `wait_for_all`, `clock.first_turn_ms` and `clock.turn_ms`.
CREATE TABLE uptime (
    serving_at INTEGER NOT NULL, -- Unix milliseconds; 0 if it is not known when the server stopped
    down       TEXT NOT NULL     -- earlier downtime, as JSON: [[start, end], …]
) STRICT;
INSERT INTO uptime VALUES (0, '[]');
