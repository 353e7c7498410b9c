// A player on matrix-js-sdk that shares keys with, and believes, cross-signed devices only.
// It takes one JSON request a line on standard input, and answers each with one line.

import { createInterface } from "node:readline";
import { setTimeout as sleep } from "node:timers/promises";

import { createClient } from "matrix-js-sdk";
import { OnlySignedDevicesIsolationMode } from "matrix-js-sdk/lib/crypto-api/index.js";

console.log = console.info = console.debug = console.error;

const ENCRYPTION = { type: "m.room.encryption", content: { algorithm: "m.megolm.v1.aes-sha2" } };
const taken = new Set();
let client;

async function until(find) {
  for (let tries = 0; tries < 1200; tries++) {
    const found = await find();
    if (found) return found;
    await sleep(50);
  }
  throw new Error(`waited in vain for ${find}`);
}

const isIn = (room, user) => client.getRoom(room)?.getMember(user)?.membership === "join";

const requests = {
  async logIn({ homeserver, user, password }) {
    const identifier = { type: "m.id.user", user };
    const login = await createClient({ baseUrl: homeserver }).loginRequest({
      type: "m.login.password",
      identifier,
      password,
    });
    client = createClient({
      baseUrl: homeserver,
      userId: user,
      deviceId: login.device_id,
      accessToken: login.access_token,
    });
    await client.initRustCrypto({ useIndexedDB: false });
    client.getCrypto().setDeviceIsolationMode(new OnlySignedDevicesIsolationMode());
    await client.startClient();
    await until(() => client.isInitialSyncComplete());
    await client.getCrypto().bootstrapCrossSigning({ authUploadDeviceSigningKeys: (go) => go(null) });
  },

  async createRoom({ guest, direct = false }) {
    const wanted = { invite: [guest], is_direct: direct, initial_state: [ENCRYPTION] };
    const { room_id } = await client.createRoom(wanted);
    await until(() => isIn(room_id, guest));
    await until(() => client.getCrypto().userHasCrossSigningKeys(guest, false));
    return room_id;
  },

  async say({ room, text }) {
    for (const event of client.getRoom(room).getLiveTimeline().getEvents()) taken.add(event.getId());
    await client.sendTextMessage(room, text);
  },

  async react({ room, target, key }) {
    const relation = { rel_type: "m.annotation", event_id: target, key };
    await client.sendEvent(room, "m.reaction", { "m.relates_to": relation });
  },

  async hear({ room, containing }) {
    const fits = (event) =>
      !taken.has(event.getId()) &&
      event.getSender() !== client.getUserId() &&
      event.getContent().body?.includes(containing);
    const event = await until(() => client.getRoom(room).getLiveTimeline().getEvents().find(fits));
    taken.add(event.getId());
    return { id: event.getId(), body: event.getContent().body, encrypted: event.isEncrypted() };
  },
};

for await (const line of createInterface({ input: process.stdin })) {
  const { request, ...details } = JSON.parse(line);
  process.stdout.write(`${JSON.stringify((await requests[request](details)) ?? null)}\n`);
}
process.exit();
