// This device's speaker, and perhaps its microphone, for the length of one question.
import type { Leaving, ToHub, ToWorklet } from "./messages";

// The hub finds its own echo by comparing what it played, which the browser's filters would spoil.
const UNFILTERED = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };

export function openMicrophone(): Promise<MediaStream> {
  return navigator.mediaDevices.getUserMedia({ audio: UNFILTERED });
}

export function closeMicrophone(microphone?: MediaStream): void {
  microphone?.getTracks().forEach((track) => track.stop());
}

export function faultOf(error: unknown): Leaving {
  return (error as Error).name === "NotAllowedError" ? "refused" : "no_microphone";
}

export class Sound {
  private microphone?: MediaStream;
  private source?: AudioNode;
  private node?: AudioWorkletNode;
  private closed = false;

  constructor(
    private context: AudioContext,
    private send: (message: ToHub) => void,
    private onFault: (why: Leaving) => void,
  ) {}

  async open(session: number, withMicrophone: boolean): Promise<void> {
    try {
      if (withMicrophone) this.microphone = await openMicrophone();
      void this.context.resume();
    } catch (error) {
      if (!this.closed) this.onFault(faultOf(error));
      return;
    }
    if (this.closed) return closeMicrophone(this.microphone);
    const { context, microphone } = this;
    const track = microphone?.getAudioTracks()[0];
    this.node = new AudioWorkletNode(context, "duplex", {
      numberOfInputs: microphone ? 1 : 0,
      outputChannelCount: [1],
      channelCount: 1,
      channelCountMode: "explicit",
    });
    // A call or an unplugged headset leaves silence, which would pass for the end of a reply.
    this.node.port.onmessage = ({ data }) => {
      if (track?.muted || track?.readyState === "ended") this.onFault("interrupted");
      else this.send(data);
    };
    const inward = (track?.getSettings() as { latency?: number })?.latency ?? 0;
    const latency = inward + context.baseLatency + (context.outputLatency ?? 0);
    this.send({ kind: "opened", session, rate: context.sampleRate, latency });
    this.source = microphone && context.createMediaStreamSource(microphone);
    this.source?.connect(this.node);
    this.node.connect(context.destination);
  }

  tell(message: ToWorklet): void {
    this.node?.port.postMessage(message);
  }

  close(): void {
    this.closed = true;
    closeMicrophone(this.microphone);
    this.tell("close");
    if (this.node) this.node.port.onmessage = null;
    this.source?.disconnect();
    this.node?.disconnect();
  }
}
