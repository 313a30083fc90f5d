#compdef handrail
_handrail() {
  local -a found
  found=(${(f)"$(handrail complete -- "${(@)words[2,CURRENT]}" 2>/dev/null)"})
  found=(${found//$'\t'/:})
  _describe handrail found || _files
}
if [[ $funcstack[1] == _handrail ]]; then _handrail; else compdef _handrail handrail; fi
