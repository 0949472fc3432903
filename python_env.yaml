# No `python` key, or pyenv would compile one. No `.` either: MLflow caches this environment,
# and src/launch.py runs the checkout's own code in it.
dependencies:
  - -r requirements.txt
