#!/bin/sh
# Gradescope runs this once, to make its image. Trap15 needs nothing installed.
set -e
top=${AUTOGRADER:-/autograder}
chmod +x "$top/source/trap15"
"$top/source/trap15" --version
