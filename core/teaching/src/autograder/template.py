# A CodeRunner template. Tick "Is combinator", and choose the template grader and Python 3.
import os
import sys

# The student's attachments share this folder with ours, and none may be taken for a module.
sys.path[:] = [folder for folder in sys.path if os.path.realpath(folder) != os.getcwd()]

import json
import shutil
import subprocess
import zipfile

ANSWER = """{{ STUDENT_ANSWER | e('py') }}"""
ATTACHMENTS = """{{ ATTACHMENTS | e('py') }}"""

work = os.path.abspath("grading")
submission, result = os.path.join(work, "submission"), os.path.join(work, "result.json")
os.makedirs(submission)
if ANSWER.strip():
    with open(os.path.join(submission, @ANSWER_FILE@), "w", encoding="utf-8") as file:
        file.write(ANSWER + "\n")
attached = set(os.listdir()) & set(ATTACHMENTS.split(","))
for name in filter(os.path.isfile, attached - {"checks.zip", "trap15"}):
    shutil.copy(name, submission)
with zipfile.ZipFile("checks.zip") as checks:
    checks.extractall(os.path.join(work, "checks"))

program = "trap15"
if os.path.isfile(program) and program not in attached:
    program = shutil.copy(program, work)
    os.chmod(program, 0o755)
command = [program, "test", @ARGUMENTS@]
command += ["--submission", submission, "--coderunner", result, "--jobs", "1"]
# What Trap15 prints explains the hidden checks, so only the teacher may see it.
try:
    subprocess.run(command, cwd=os.path.join(work, "checks"), capture_output=True, check=True)
    with open(result, encoding="utf-8") as file:
        print(json.dumps(json.load(file)))
except (OSError, subprocess.CalledProcessError):
    print(json.dumps({"fraction": 0, "prologuehtml": "The checks could not be run. Tell your teacher."}))
