# A stand-in for a model: its nth run in a role does the nth script that the test gave it, or the last.
folder="$SCRIPTS/${HANDRAIL_STORY:-goal}/$HANDRAIL_ROLE"
echo run >>"$folder/runs"
# Runs that start at once must not take the same number.
RUN=1
until mkdir "$folder/$RUN.taken" 2>/dev/null || [ ! -d "$folder" ]; do RUN=$((RUN + 1)); done
cat >"$folder/$RUN.prompt"
env >"$folder/$RUN.env"
script="$folder/$RUN.sh"
[ -f "$script" ] || script="$folder/last.sh"

# Blocks until the test lets the run go on.
hold() {
  until [ -e "$SCRIPTS/$1" ]; do sleep 0.1; done
}

# Whether the prompt holds this text.
told() {
  grep -qF -- "$1" "$folder/$RUN.prompt"
}

# shellcheck disable=SC1090
. "$script"
