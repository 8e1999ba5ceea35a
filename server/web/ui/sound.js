// Short synthesised sounds, so that there are no audio files to fetch.

/** Each note is [start in seconds, length in seconds, frequency in Hz, volume]. */
const SOUNDS = {
  move: [
    [0, 0.07, 330, 0.5],
    [0, 0.03, 1250, 0.12],
  ],
  start: [
    [0, 0.18, 523, 0.2],
    [0.11, 0.3, 784, 0.2],
  ],
  round: [
    [0, 0.25, 659, 0.25],
    [0.16, 0.25, 880, 0.25],
    [0.32, 0.6, 1047, 0.25],
  ],
  lowTime: [
    [0, 0.1, 988, 0.2],
    [0.16, 0.1, 988, 0.2],
    [0.32, 0.1, 988, 0.2],
  ],
  end: [
    [0.1, 0.3, 784, 0.2],
    [0.22, 0.3, 659, 0.2],
    [0.34, 0.6, 523, 0.2],
  ],
};
/** The minimum time between two plays of the same sound, so that rapid moves do not make a buzz. */
const MIN_GAP_MS = 60;
/** How long the `round` chime takes, with time for the device to switch its audio mode. */
const CHIME_MS = 1500;

let chimeTimer = 0;
/** @type {AudioContext | undefined} */
let audioContext;
/** @type {Partial<Record<keyof SOUNDS, number>>} */
const playedAt = {};

// Browsers allow audio only after a user gesture, and may suspend it again later.
for (const name of ["pointerup", "keydown"]) {
  addEventListener(name, () => {
    audioContext ??= new AudioContext();
    if (audioContext.state !== "running") audioContext.resume().catch(() => {});
  });
}

/**
 * Makes the next moment's sound audible with an iPhone's silent switch on. Safari allows that only in the
 * `playback` mode, which interrupts any music, so the page keeps that mode no longer than the chime lasts.
 */
function overrideSilentSwitch() {
  const { audioSession } = /** @type {{audioSession?: {type: string}}} */ (navigator);
  if (!audioSession) return;
  audioSession.type = "playback";
  clearTimeout(chimeTimer);
  chimeTimer = setTimeout(() => (audioSession.type = "auto"), CHIME_MS);
}

/** @param {keyof SOUNDS} name */
export function playSound(name) {
  const now = performance.now();
  if (audioContext?.state !== "running" || now - (playedAt[name] ?? 0) < MIN_GAP_MS) return;
  playedAt[name] = now;
  // Only the chime calls a player who is not watching, and who would forfeit by missing it.
  if (name === "round") overrideSilentSwitch();
  for (const [delay, length, frequency, volume] of SOUNDS[name]) {
    const start = audioContext.currentTime + delay;
    const tone = new OscillatorNode(audioContext, { type: "triangle", frequency });
    const envelope = new GainNode(audioContext, { gain: 0 });
    envelope.gain.setValueAtTime(0, start).linearRampToValueAtTime(volume, start + 0.003);
    envelope.gain.exponentialRampToValueAtTime(0.001, start + length);
    tone.connect(envelope).connect(audioContext.destination);
    tone.start(start);
    tone.stop(start + length);
  }
}
