"""The Whisper recognizer, run by CTranslate2."""
