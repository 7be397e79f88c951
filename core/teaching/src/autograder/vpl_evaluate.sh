#!/bin/bash
# Grades the student's files, and leaves a vpl_execution that only prints the result. Nothing else
# is printed, since VPL would show it to the student.
. ./vpl_environment.sh
work=$(mktemp -d ./grading.XXXXXX) && work=$(cd "$work" && pwd) || exit
mkdir "$work/submission"
program=trap15
[ -f trap15 ] && chmod +x trap15 && program=$PWD/trap15
for ((index = 0; ; index++)); do
    variable=VPL_SUBFILE$index
    [ -n "${!variable}" ] || break
    # The student's files share this folder with ours. An upload of one of our names would get the
    # hidden checks, or be run in place of Trap15.
    [ "${!variable}" -ef trap15 ] && program=false
    [ "${!variable}" -ef checks.zip ] || cp --parents -- "${!variable}" "$work/submission"
done
{
    unzip -q checks.zip -d "$work/checks" || python3 -I -m zipfile -e checks.zip "$work/checks"
    (cd "$work/checks" && "$program" test @ARGUMENTS@ \
        --submission "$work/submission" --vpl "$work/result" --out-of "${VPL_GRADEMAX:-100}")
} >/dev/null 2>&1 || echo 'Comment :=>> The checks could not be run. Tell your teacher.' >"$work/result"
{
    printf '%s\n' '#!/bin/sh' 'exec tail -n +3 "$0"'
    cat "$work/result"
} >vpl_execution
chmod +x vpl_execution
rm -rf "$work"
