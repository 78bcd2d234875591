"""A Pipecat bot whose model can call PromptForUserInput. Bring your own transport and services."""

from pipecat.audio.vad.silero import SileroVADAnalyzer
from pipecat.pipeline.pipeline import Pipeline
from pipecat.processors.aggregators.llm_context import LLMContext
from pipecat.processors.aggregators.llm_response_universal import (
    LLMContextAggregatorPair,
    LLMUserAggregatorParams,
)

from voiceprompt.integrations.pipecat import PromptProcessor


def build_pipeline(transport, stt, llm, tts, **options):
    prompts = PromptProcessor(**options)
    context = LLMContext(tools=[prompts.tool])
    user, assistant = LLMContextAggregatorPair(
        context, user_params=LLMUserAggregatorParams(vad_analyzer=SileroVADAnalyzer())
    )
    parts = [transport.input(), stt, prompts, user, llm, tts, transport.output(), assistant]
    return Pipeline(parts)
