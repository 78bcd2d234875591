"""The example Pipecat bot, run by a real worker."""

import asyncio
import json
from contextlib import asynccontextmanager
from types import SimpleNamespace

from pipecat.audio.dtmf.types import KeypadEntry
from pipecat.frames import frames
from pipecat.pipeline.worker import PipelineWorker
from pipecat.services.llm_service import LLMService
from pipecat.services.stt_service import SegmentedSTTService
from pipecat.services.tts_service import TTSService
from pipecat.transports.base_input import BaseInputTransport
from pipecat.transports.base_output import BaseOutputTransport
from pipecat.transports.base_transport import TransportParams
from pipecat.workers.runner import WorkerRunner

from examples.pipecat_bot import build_pipeline
from tests.support.calls import RATE, Call
from voiceprompt.integrations.pipecat import PromptProcessor


class Microphone(BaseInputTransport):
    async def start(self, frame):
        await super().start(frame)
        await self.set_transport_ready(frame)


class Speaker(BaseOutputTransport):
    async def start(self, frame):
        await super().start(frame)
        await self.set_transport_ready(frame)

    async def write_audio_frame(self, frame):
        await self.call.play(len(frame.audio) / 2 / frame.sample_rate)
        return True


class Stt(SegmentedSTTService):
    """Like Whisper's service, it transcribes only when a detector says that speech has ended."""

    async def run_stt(self, audio):
        if self.call.transcripts:
            yield frames.TranscriptionFrame(self.call.transcripts.popleft(), "person", "")


class Tts(TTSService):
    async def run_tts(self, text, context_id):
        if not self.call.tts_works:
            yield frames.ErrorFrame("out of credit")
            return
        audio = self.call.synthesize(text, self.sample_rate)
        yield frames.TTSAudioRawFrame(audio, self.sample_rate, 1, context_id=context_id)


class Llm(LLMService):
    async def process_frame(self, frame, direction):
        await super().process_frame(frame, direction)
        if not isinstance(frame, frames.LLMContextFrame):
            await self.push_frame(frame, direction)
            return
        call, messages = self.call, frame.context.messages
        call.tool_description = frame.context.tools.standard_tools[0].description
        call.model_heard = [m["content"] for m in messages if m["role"] == "user"]
        results = [m["content"] for m in messages if m["role"] == "tool"]
        call.results = [json.loads(result) for result in results if result.startswith("{")]
        await self.push_frame(frames.LLMFullResponseStartFrame())
        await self.push_frame(frames.LLMTextFrame("Noted." if results else "One moment."))
        if len(call.results) == len(results) and (requests := call.next_requests(call.results)):
            await self.run_function_calls(
                [
                    frames.FunctionCallFromLLM("PromptForUserInput", f"c{n}", each, frame.context)
                    for n, each in enumerate(requests, len(results))
                ]
            )
        await self.push_frame(frames.LLMFullResponseEndFrame())


class PipecatCall(Call):
    @asynccontextmanager
    async def running(self, *, idle_seconds=300, **options):
        params = TransportParams(
            audio_in_enabled=True, audio_out_enabled=True, audio_out_end_silence_secs=0
        )
        microphone, speaker = Microphone(params), Speaker(params)
        self.microphone, self.stt, llm = microphone, Stt(), Llm()
        tts = Tts(push_start_frame=True, push_stop_frames=True, stop_frame_timeout_s=1)
        speaker.call = self.stt.call = llm.call = tts.call = self
        transport = SimpleNamespace(input=lambda: microphone, output=lambda: speaker)
        pipeline = build_pipeline(
            transport, self.stt, llm, tts, on_event=self.events.append, **options
        )
        self.prompts = next(p for p in pipeline.processors if isinstance(p, PromptProcessor))
        self.worker = PipelineWorker(pipeline, idle_timeout_secs=idle_seconds)
        started = asyncio.Event()
        self.worker.add_event_handler("on_pipeline_started", lambda *_: started.set())
        runner = WorkerRunner(handle_sigint=False)
        await runner.add_workers(self.worker)
        self._running = asyncio.create_task(runner.run())
        await started.wait()
        feeding = asyncio.create_task(self._feed(microphone))
        try:
            await self.type("Ship it")
            yield self
        finally:
            feeding.cancel()
            await self.hang_up()

    async def type(self, text):
        message = {"role": "user", "content": text}
        await self.worker.queue_frame(frames.LLMMessagesAppendFrame([message], run_llm=True))

    async def press(self, key):
        await self.microphone.push_frame(frames.InputDTMFFrame(KeypadEntry(key)))

    async def interim(self, text):
        await self.stt.push_frame(frames.InterimTranscriptionFrame(text, "person", ""))

    async def end_gracefully(self):
        await self.worker.stop_when_done()
        await self._running

    async def hang_up(self):
        await self.worker.cancel()
        await self._running

    def voice(self):
        return self.prompts._voice

    async def _feed(self, microphone):
        while True:
            audio = await self.next_audio()
            await microphone.push_audio_frame(frames.InputAudioRawFrame(audio, RATE, 1))
