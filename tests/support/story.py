"""A whole game to make a book of, and the book of any table."""

FERRY = """\
Zed: /new The Last Ferry
Ann: /join Name: Nadia Voss\\nArchetype: Fast\\n\
Journal: Bike courier. Still has one parcel to deliver.
Bob: /join Name: Rex\\nArchetype: Strong\\n\
Journal: Moved pianos for twenty years. Hums when he is scared.
Cy: /join Name: June Okafor\\nArchetype: Clever\\nJournal: Two terms of vet school.
Zed: /npc helpless Milo
Zed: /set diary_words 20
Zed: /begin | 6 2 3 1 4 6 2 5 1 3 3 2
Zed: /narrate The radio said that the last ferry leaves on Friday. Between you and the harbour \
lie nine streets, and something is dragging a shopping trolley down the first.
Ann: /risk sprint ahead and lead it away | 2 4 6 1 3 5 2
Ann: > I ring my bell all the way down Canal Street. It follows like a dog.
Bob: /say Nine streets. I have carried a Steinway further.
Zed: /tick
Cy: /shelter the lifeboat station | 6 6 1 3 6 2 4 6 5 6 2 1
Cy: /diary We sleep under an upturned boat. Milo asked if the ferry has a café, and Rex said \
the best on the coast. Nobody corrected him.\\ntruth: the flare gun still works
Bob: /risk anyway melee hold the slipway door | 6 2 1 3 4 2 1
Bob: > The door holds. I don't stop running until I am behind the boat.
Zed: /infect Rex (dm)
Zed: /tick
Zed: /twist The tide lifts the boathouse doors off their pins.
Ann: /risk climb to the winch | 1 3 2 5 4 2 3
Zed: /fear Nadia: the thing in the water wears a courier's jacket | 5
Zed: /clear
Zed: /tick
Bob: /say It's only a scratch. Go and look at the sea, Milo.
Zed: /turn Rex
Bob: /rise
Bob: /bite June
Cy: /risk gun, truth 1, supplies 1: fire the flare | 2 5 1 4 3 2 1 2 6 1 3 2
Cy: > He is still humming when it hits him.
Zed: /kill Rex: burning, off the end of the slipway
Zed: /tick
Zed: /tick
Cy: /say Friday came and went. Does anyone still know which Friday they meant?
Zed: /tick
Zed: /narrate The tins are empty. Far out in the fog, a horn.
Zed: /tick
Ann: /risk carry Milo down the pier | 3 1 2 6 4 6
Zed: /clear
Ann: /diary I opened the parcel on deck. It was a tuning fork, for a piano in a house that I \
never found. I threw it in after him.\\ntruth: the ferry has no café
Zed: /set rescue_after 1
Zed: /end
"""


def play_the_ferry(table):
    """A line is `WHO: TEXT | DICE`, and a text that starts with `>` replies to the last message."""
    heard = None
    for line in FERRY.splitlines():
        who, _, rest = line.replace("\\n", "\n").partition(": ")
        text, _, faces = rest.partition(" | ")
        if text.startswith(">"):
            table.say(who, text.removeprefix("> "), reply_to=heard)
            continue
        room = "dm" if text.endswith(" (dm)") else "table"
        dice = [int(face) for face in faces.split()]
        heard = table.say(who, text.removesuffix(" (dm)"), room=room, dice=dice)
        assert heard.ok, f"{line}: {heard.text}"
        assert heard.dice == dice, line


def story(table, form="html", *, who="zed", room="table"):
    [sent] = table.say(who, f"/story {form}", room=room).sent
    return sent.parcel.file.content.decode()
