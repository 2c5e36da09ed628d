#!/bin/sh
# Plays the agent CLI that it is named for. Each call adds a line to $OUTSIDE/NAME.log, and keeps
# its prompt as $OUTSIDE/ROLE.prompt, where ROLE is a panel's label or else NAME. It then runs the
# project's NAME.hook, if there is one, and answers.
name=${0##*/}
[ "$1" = --version ] && echo "$name 1.2.3" && exit
[ "$1 $2" = "login status" ] && { [ -e "$HOME/logged-in" ]; exit; }
prompt=$(cat)
role=$(printf '%s\n' "$prompt" | sed -n 's/^# Your role: //p' | head -n 1)
printf '%s\n' "$prompt" >"$OUTSIDE/${role:-$name}.prompt"
echo "${role:-$name} in $PWD: $*" >>"$OUTSIDE/$name.log"
answer="${role:-$name} says 42." thread="thread-$role"
# shellcheck source=/dev/null
[ -e "$WORK/$name.hook" ] && . "$WORK/$name.hook"

case $name in
codex)
	echo '{"type":"thread.started","thread_id":"'"$thread"'"}'
	echo '{"type":"item.completed","item":{"type":"agent_message","text":"'"$answer"'"}}'
	echo '{"type":"turn.completed"}'
	;;
claude) echo '{"type":"result","num_turns":1,"result":"'"$answer"'"}' ;;
copilot)
	echo '{"type":"assistant.message","data":{"content":"'"$answer"'"}}'
	echo '{"type":"result","exitCode":0}'
	;;
gemini)
	echo '{"type":"message","role":"assistant","content":"'"$answer"'"}'
	echo '{"type":"result","status":"success"}'
	;;
esac
