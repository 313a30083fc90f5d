function __handrail_complete
  set -l before (commandline -opc)
  set -l word (commandline -ct)
  handrail complete -- $before[2..] "$word" 2>/dev/null | string match -r '.+'; or __fish_complete_path "$word"
end
complete -c handrail -f -a '(__handrail_complete)'
