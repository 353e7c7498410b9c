-- Format 3. A change to these tables, or to the JSON in them, needs a new format and a migration.

-- `document` is the campaign's TinyDB database. `due` is its soonest deadline, set at `due_set`.
CREATE TABLE campaigns (
    id TEXT PRIMARY KEY,
    title TEXT NOT NULL,
    phase TEXT NOT NULL,
    steps INTEGER NOT NULL,
    due REAL,
    due_set REAL,
    document BLOB NOT NULL,
    ended REAL
);
CREATE INDEX campaigns_by_end ON campaigns (ended, id) WHERE ended IS NOT NULL;
CREATE INDEX campaigns_by_deadline ON campaigns (due, due_set) WHERE due IS NOT NULL;

-- `source` is the message that an entry came from. A `lasting` entry is never made void.
-- `author` is the player whose words it holds.
CREATE TABLE history (
    id INTEGER PRIMARY KEY,
    campaign TEXT NOT NULL,
    step INTEGER NOT NULL,
    kind TEXT NOT NULL,
    rolled INTEGER NOT NULL,
    void INTEGER NOT NULL,
    entry BLOB NOT NULL,
    source TEXT,
    lasting INTEGER NOT NULL DEFAULT 0,
    author INTEGER,
    picture TEXT
);
CREATE INDEX history_by_author ON history (campaign, author, step) WHERE author IS NOT NULL;
CREATE INDEX history_by_step ON history (campaign, step);
CREATE INDEX history_by_source ON history (source) WHERE source IS NOT NULL;
-- Most rows are risks, so an index would not narrow a search for them.
CREATE INDEX history_by_kind ON history (campaign, kind, step) WHERE kind != 'RiskTaken';

-- What /stats counts of all that the table saw: each die, undone or not, as a face of survivor 0,
-- and each rolled risk that stands, as its survivor's outcome. A damaged entry counts for nothing.
-- The triggers keep the sums, so that no change to the history can miss them.
CREATE VIEW rolls (id, campaign, survivor, result) AS
    WITH told AS NOT MATERIALIZED (
        SELECT id, campaign, kind, void,
            iif(json_valid(CAST(entry AS TEXT)), CAST(entry AS TEXT), '{}') AS text
        FROM history WHERE rolled AND json_extract(text, '$.audience.public'))
    SELECT told.id, campaign, 0, quote(value) FROM told, json_each(text, '$.dice')
    UNION ALL
    SELECT id, campaign, coalesce(json_extract(text, '$.fields.survivor'), -1),
        coalesce(json_extract(text, '$.fields.outcome'), '')
    FROM told WHERE kind = 'RiskTaken' AND NOT void AND json_array_length(text, '$.fields.faces');
CREATE TABLE roll_counts (
    campaign TEXT NOT NULL,
    survivor INTEGER NOT NULL,
    result TEXT NOT NULL,
    count INTEGER NOT NULL,
    PRIMARY KEY (campaign, survivor, result)
) WITHOUT ROWID;
CREATE TRIGGER count_new AFTER INSERT ON history WHEN new.rolled BEGIN
    INSERT INTO roll_counts SELECT campaign, survivor, result, 1 FROM rolls WHERE id = new.id
    ON CONFLICT DO UPDATE SET count = count + 1; END;
CREATE TRIGGER uncount_changed BEFORE UPDATE ON history WHEN old.rolled BEGIN
    UPDATE roll_counts SET count = count - taken FROM (
        SELECT survivor AS whose, result AS what, count(*) AS taken FROM rolls WHERE id = old.id
        GROUP BY survivor, result
    ) WHERE campaign = old.campaign AND survivor = whose AND result = what; END;
CREATE TRIGGER count_changed AFTER UPDATE ON history WHEN new.rolled BEGIN
    INSERT INTO roll_counts SELECT campaign, survivor, result, 1 FROM rolls WHERE id = new.id
    ON CONFLICT DO UPDATE SET count = count + 1; END;
CREATE TRIGGER uncount_deleted BEFORE DELETE ON history WHEN old.rolled BEGIN
    UPDATE roll_counts SET count = count - taken FROM (
        SELECT survivor AS whose, result AS what, count(*) AS taken FROM rolls WHERE id = old.id
        GROUP BY survivor, result
    ) WHERE campaign = old.campaign AND survivor = whose AND result = what; END;
CREATE TRIGGER forget_counts AFTER DELETE ON campaigns BEGIN
    DELETE FROM roll_counts WHERE campaign = old.id; END;

-- The bytes of each picture, for as long as an entry shows it. `id` is their hash.
CREATE TABLE pictures (
    campaign TEXT NOT NULL,
    id TEXT NOT NULL,
    content BLOB NOT NULL,
    PRIMARY KEY (campaign, id)
);
CREATE INDEX history_by_picture ON history (campaign, picture) WHERE picture IS NOT NULL;
CREATE TRIGGER erase_picture AFTER DELETE ON history WHEN old.picture IS NOT NULL BEGIN
    DELETE FROM pictures WHERE campaign = old.campaign AND id = old.picture AND NOT EXISTS (
        SELECT 1 FROM history WHERE campaign = old.campaign AND picture = old.picture); END;
CREATE TRIGGER drop_picture AFTER UPDATE OF picture ON history WHEN old.picture IS NOT NULL BEGIN
    DELETE FROM pictures WHERE campaign = old.campaign AND id = old.picture AND NOT EXISTS (
        SELECT 1 FROM history WHERE campaign = old.campaign AND picture = old.picture); END;

-- The JSON of each rule or deck that was added in the chat. `id` is its hash.
CREATE TABLE own_rules (
    campaign TEXT NOT NULL,
    id TEXT NOT NULL,
    content BLOB NOT NULL,
    PRIMARY KEY (campaign, id)
);
CREATE TRIGGER forget_own_rules AFTER DELETE ON campaigns BEGIN
    DELETE FROM own_rules WHERE campaign = old.id; END;

-- How a message that the history keeps was typed, where its adapter needs that for an edit.
CREATE TABLE typed (source TEXT PRIMARY KEY, campaign TEXT NOT NULL, text TEXT NOT NULL);
CREATE TRIGGER forget_typed AFTER DELETE ON campaigns BEGIN
    DELETE FROM typed WHERE campaign = old.id; END;

-- What /undo and /amend go back to.
CREATE TABLE undo_points (
    campaign TEXT NOT NULL,
    number INTEGER NOT NULL,
    kind TEXT NOT NULL,
    point BLOB NOT NULL,
    PRIMARY KEY (campaign, kind, number)
);

-- Of a campaign's rooms, the one with the lowest `linked` is where it began.
CREATE TABLE rooms (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    encrypted INTEGER NOT NULL,
    campaign TEXT,
    linked INTEGER NOT NULL,
    rules TEXT
) WITHOUT ROWID;
CREATE INDEX rooms_by_campaign ON rooms (campaign, linked);

-- Rooms and people that cannot be written to just now. Unless it is closed `alone`, the rooms
-- under an address are closed with it.
CREATE TABLE closed (address TEXT PRIMARY KEY, alone INTEGER NOT NULL DEFAULT 0) WITHOUT ROWID;

-- `home` is the account that stands for the person: this one, unless /iam added it.
-- `chosen` is the campaign that they chose in this account's private chat.
-- `zone` is the time zone that they set, which `hides_zone` if they set it in private.
CREATE TABLE accounts (
    id TEXT PRIMARY KEY,
    name TEXT NOT NULL,
    handle TEXT NOT NULL COLLATE NOCASE,
    home TEXT NOT NULL,
    chosen TEXT,
    zone TEXT,
    hides_zone INTEGER
) WITHOUT ROWID;
CREATE INDEX accounts_by_handle ON accounts (handle);
CREATE INDEX accounts_by_home ON accounts (home);

-- The campaigns' players, by their `home`. `running` means unfinished, with this player not out.
CREATE TABLE members (
    account TEXT NOT NULL,
    campaign TEXT NOT NULL,
    player INTEGER NOT NULL,
    running INTEGER NOT NULL,
    PRIMARY KEY (account, campaign)
) WITHOUT ROWID;
CREATE INDEX members_by_campaign ON members (campaign);
CREATE INDEX members_running ON members (account) WHERE running;

-- Where each account of a campaign's players stands with its rooms, as far as the bot knows.
CREATE TABLE presence (
    campaign TEXT NOT NULL,
    account TEXT NOT NULL,
    room TEXT NOT NULL,
    standing TEXT NOT NULL,
    PRIMARY KEY (campaign, account, room)
) WITHOUT ROWID;

-- A button's token begins with its offer's number, so no other index is needed to find it.
CREATE TABLE offers (
    number INTEGER PRIMARY KEY,
    campaign TEXT NOT NULL,
    topic TEXT,
    made REAL NOT NULL,
    offer BLOB NOT NULL
);
CREATE INDEX offers_by_topic ON offers (campaign, topic) WHERE topic IS NOT NULL;

-- Letters that share a `seal` are one message, whose sending has begun.
CREATE TABLE outbox (
    id INTEGER PRIMARY KEY,
    address TEXT NOT NULL,
    rank INTEGER NOT NULL,
    key TEXT NOT NULL,
    seal INTEGER,
    part INTEGER NOT NULL DEFAULT 0,
    letter BLOB NOT NULL,
    made REAL NOT NULL DEFAULT 0,
    source TEXT
);
CREATE INDEX outbox_by_address ON outbox (address, rank, id);

-- Which message is a copy of which: those that share a `key`. It holds no table talk.
CREATE TABLE messages (
    id INTEGER PRIMARY KEY,
    address TEXT NOT NULL,
    ref TEXT NOT NULL,
    key TEXT NOT NULL,
    at REAL NOT NULL,
    copy BLOB NOT NULL
);
CREATE INDEX messages_by_ref ON messages (address, ref);
CREATE INDEX messages_by_key ON messages (key);

CREATE TABLE codes (
    code TEXT PRIMARY KEY,
    kind TEXT NOT NULL,
    subject TEXT NOT NULL,
    expires REAL NOT NULL
) WITHOUT ROWID;

-- Commands of a flood, which run in their `turn`: the senders in a room take turns.
CREATE TABLE held (
    id INTEGER PRIMARY KEY,
    address TEXT NOT NULL,
    sender TEXT NOT NULL,
    turn INTEGER NOT NULL,
    input BLOB NOT NULL
);
CREATE INDEX held_by_turn ON held (address, turn);
CREATE INDEX held_by_sender ON held (address, sender, turn);

CREATE TABLE seen (number INTEGER PRIMARY KEY, input TEXT NOT NULL UNIQUE);

CREATE TABLE adapter_state (
    platform TEXT NOT NULL,
    key TEXT NOT NULL,
    value TEXT NOT NULL,
    PRIMARY KEY (platform, key)
) WITHOUT ROWID;

-- The language that a room or person has chosen, that of a person's client, and the linked room
-- that they last played in.
CREATE TABLE languages (
    address TEXT PRIMARY KEY,
    chosen TEXT NOT NULL DEFAULT '',
    client TEXT NOT NULL DEFAULT '',
    room TEXT NOT NULL DEFAULT ''
) WITHOUT ROWID;

-- The choice whose words the bot has just asked someone for.
CREATE TABLE questions (
    address TEXT NOT NULL,
    account TEXT NOT NULL,
    expires REAL NOT NULL,
    token TEXT,
    PRIMARY KEY (address, account)
) WITHOUT ROWID;

-- The bot's message with choices, while a bare number at that address means one of them.
CREATE TABLE latest_choices (address TEXT PRIMARY KEY, ref TEXT NOT NULL) WITHOUT ROWID;

-- Commands that wait for their sender: to answer a question in private or, if they have the ref of
-- a message that was `refused`, to edit it.
CREATE TABLE waiting (
    number INTEGER PRIMARY KEY AUTOINCREMENT,
    address TEXT NOT NULL,
    account TEXT NOT NULL,
    refused TEXT,
    expires REAL NOT NULL,
    command BLOB NOT NULL
);
CREATE INDEX waiting_by_account ON waiting (account);
CREATE INDEX waiting_by_expiry ON waiting (expires);

-- What is still to be erased, so that a kill cannot leave it half done.
CREATE TABLE erasures (number INTEGER PRIMARY KEY AUTOINCREMENT, job BLOB NOT NULL);
