// Plays and records on one clock, so that the hub knows what had sounded when a reply began.
import { BLOCKS_A_SECOND, type FromWorklet, type ToWorklet } from "./messages";

declare const sampleRate: number;
declare function registerProcessor(name: string, processor: unknown): void;
declare class AudioWorkletProcessor {
  readonly port: MessagePort;
}

const BLOCK = Math.round(sampleRate / BLOCKS_A_SECOND);
const FULL_SCALE = 32767;
const GAP_MS = 300; // far longer than any device's buffer

class Duplex extends AudioWorkletProcessor {
  private unplayed: { clip: number; index: number; sound: Int16Array }[] = [];
  private playing?: Int16Array;
  private heard = new Int16Array(BLOCK);
  private at = 0;
  private tick = 0;
  private ranAt?: number;
  private closed = false;
  private records: boolean;
  private warmUpSamples: number;

  constructor({ numberOfInputs }: AudioWorkletNodeOptions) {
    super();
    this.records = numberOfInputs === 1;
    this.warmUpSamples = this.records ? sampleRate : 0;
    this.port.onmessage = ({ data }: MessageEvent<ToWorklet>) => {
      if (data === "close") this.closed = true;
      else if (data === "hush") [this.unplayed, this.playing] = [[], undefined];
      else this.queue(data.clip, new Int16Array(data.sound));
    };
  }

  process(inputs: Float32Array[][], [[speaker]]: Float32Array[][]): boolean {
    if (this.closed) return false;
    const microphone: Float32Array | undefined = inputs[0]?.[0];
    // The zeros of a microphone that is still starting would pass for the room's noise floor.
    if (this.warmUpSamples > 0 && !microphone?.some(Boolean)) {
      this.warmUpSamples -= speaker.length;
      return true;
    }
    this.warmUpSamples = 0;
    this.noteGap();
    for (let n = 0; n < speaker.length; n++) {
      if (this.at === 0) this.beginBlock();
      speaker[n] = (this.playing?.[this.at] ?? 0) / FULL_SCALE;
      this.heard[this.at] = Math.round(
        Math.max(-1, Math.min(1, microphone?.[n] ?? 0)) * FULL_SCALE,
      );
      if (++this.at === BLOCK) this.endBlock();
    }
    return true;
  }

  private queue(clip: number, sound: Int16Array): void {
    for (let index = 0; index * BLOCK < sound.length; index++) {
      this.unplayed.push({
        clip,
        index,
        sound: sound.subarray(index * BLOCK, (index + 1) * BLOCK),
      });
    }
  }

  /** While the device slept or hung, the person may have gone on speaking. */
  private noteGap(): void {
    const now = Date.now();
    const gap = now - (this.ranAt ?? now);
    this.ranAt = now;
    if (this.records && gap > GAP_MS) {
      this.report({ kind: "lost", blocks: Math.round((gap * BLOCKS_A_SECOND) / 1000) });
    }
  }

  private beginBlock(): void {
    const next = this.unplayed.shift();
    this.playing = next?.sound;
    if (next) this.report({ kind: "played", clip: next.clip, index: next.index, tick: this.tick });
  }

  private endBlock(): void {
    if (this.records) this.report(this.heard.buffer);
    this.at = 0;
    this.tick++;
  }

  private report(message: FromWorklet): void {
    this.port.postMessage(message);
  }
}

registerProcessor("duplex", Duplex);
