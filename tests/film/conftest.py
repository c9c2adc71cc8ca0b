import sys

# The dev extra leaves out the voice where onnxruntime has no build.
collect_ignore = ["test_speech.py", "test_voice.py"] if sys.version_info >= (3, 15) else []
