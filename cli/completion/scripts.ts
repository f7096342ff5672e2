import { shellQuoted } from '../../contracts/shell.ts';
import type { Row } from './table.ts';

/** Each script walks the typed words to the place of the cursor, and looks that up. */
export const SCRIPTS = { bash, zsh, fish, powershell };

/** It keeps to bash 3.2, which macOS has. */
function bash(rows: Row[]): string {
  const arms = rows.map(({ places, words }) =>
    armOf(places, `found=${shellQuoted(words.map(({ word }) => word).join(' '))}`),
  );
  return `_codeatlas_at() {
  case $1 in
${arms.join('\n')}
    *) found= ;;
  esac
  [[ $found ]]
}

_codeatlas() {
  local at=codeatlas flag= count=0 index word found typed=\${COMP_WORDS[COMP_CWORD]} head=
  for ((index = 1; index < COMP_CWORD; index++)); do
    word=\${COMP_WORDS[index]}
    if [[ $flag ]]; then [[ $word == = ]] || flag=
    elif [[ $word == -?* ]]; then _codeatlas_at "$at $word" && flag=$word
    elif ((count == 0)) && _codeatlas_at "$at $word -"; then at="$at $word"
    else count=$((count + 1)); fi
  done
  [[ $typed == = ]] && typed=
  [[ $typed == --*=* ]] && flag=\${typed%%=*} typed=\${typed#*=}
  if [[ $flag ]]; then _codeatlas_at "$at $flag"
  elif [[ $typed == -* ]]; then _codeatlas_at "$at -"
  else _codeatlas_at "$at $count" || _codeatlas_at "$at ..."; fi
  COMPREPLY=()
  case $found in
    :files) ;;
    :folders) compopt +o default -o dirnames 2>/dev/null ;;
    *)
      compopt +o default 2>/dev/null
      [[ $typed == *,* ]] && head=\${typed%,*}, typed=\${typed##*,}
      for word in \${found#:text}; do [[ $word == "$typed"* ]] && COMPREPLY+=("$head$word"); done ;;
  esac
  return 0
}

complete -o default -F _codeatlas codeatlas`;
}

function zsh(rows: Row[]): string {
  const itemOf = ({ word, help }: Row['words'][number]): string => shellQuoted(help ? `${word}:${help}` : word);
  return `#compdef codeatlas

_codeatlas_at() {
  case $1 in
${rows.map(({ places, words }) => armOf(places, `found=(${words.map(itemOf).join(' ')})`)).join('\n')}
    *) found=() ;;
  esac
  (( $#found ))
}

_codeatlas() {
  local at=codeatlas flag= count=0 word
  local -a found
  for word in "\${(@)words[2,CURRENT-1]}"; do
    if [[ -n $flag ]]; then flag=
    elif [[ $word == -?* ]]; then _codeatlas_at "$at $word" && flag=$word
    elif (( count == 0 )) && _codeatlas_at "$at $word -"; then at="$at $word"
    else count=$((count + 1)); fi
  done
  [[ $PREFIX == --*=* ]] && flag=\${PREFIX%%=*} && compset -P 1 '*='
  if [[ -n $flag ]]; then _codeatlas_at "$at $flag"
  elif [[ $PREFIX == -* ]]; then _codeatlas_at "$at -"
  else _codeatlas_at "$at $count" || _codeatlas_at "$at ..."; fi
  case $found[1] in
    :files) _files ;;
    :folders) _files -/ ;;
    :text | '') return 1 ;;
    *) compset -P '*,'; _describe codeatlas found ;;
  esac
}

if [[ $funcstack[1] == _codeatlas ]]; then _codeatlas "$@"; else compdef _codeatlas codeatlas; fi`;
}

function fish(rows: Row[]): string {
  const arms = rows.map(({ places, words }) => {
    const items = words.map(({ word, help }) => shellQuoted(help ? `${word}\t${help}` : word));
    return `        case ${places.map(shellQuoted).join(' ')}\n            printf '%s\\n' ${items.join(' ')}`;
  });
  return `function __codeatlas_at
    switch $argv[1]
${arms.join('\n')}
        case '*'
            return 1
    end
end

function __codeatlas
    set -l at codeatlas
    set -l count 0
    set -l flag
    set -l found
    set -l typed "$(commandline -ct)"
    for word in (commandline -opc)[2..]
        if set -q flag[1]
            set flag
        else if string match -qr -- '^-.' $word
            __codeatlas_at "$at $word" >/dev/null; and set flag $word
        else if test $count = 0; and __codeatlas_at "$at $word -" >/dev/null
            set at "$at $word"
        else
            set count (math $count + 1)
        end
    end
    set -l head (string match -r -- '^--[^=]+=' $typed)
    if set -q head[1]
        set flag (string trim -r -c = -- $head)
        set typed (string replace -- $head '' $typed)
    end
    if set -q flag[1]
        set found (__codeatlas_at "$at $flag")
    else if string match -q -- '-*' $typed
        set found (__codeatlas_at "$at -")
    else
        set found (__codeatlas_at "$at $count"; or __codeatlas_at "$at ...")
    end
    switch "$found[1]"
        case :files
            set found (__fish_complete_path "$typed")
        case :folders
            set found (__fish_complete_directories "$typed" '')
        case :text ''
            return
        case '*'
            set head "$head$(string match -r -- '^.*,' $typed)"
    end
    printf '%s\\n' "$head"$found
end

complete -c codeatlas -e
complete -c codeatlas -f -a '(__codeatlas)'`;
}

function powershell(rows: Row[]): string {
  const listOf = (items: string[]): string => `@(${items.map((item) => `'${item.replaceAll("'", "''")}'`).join(', ')})`;
  const lines = rows.map(({ places, words }) => {
    const items = words.map(({ word, help }) => `${word} ${help || word}`);
    return `  foreach ($place in ${listOf(places)}) { $table[$place] = ${listOf(items)} }`;
  });
  return `& {
  $table = @{}
${lines.join('\n')}
  Register-ArgumentCompleter -Native -CommandName codeatlas -ScriptBlock {
    param($typed, $command, $cursor)
    $at = 'codeatlas'; $flag = ''; $count = 0
    $before = $command.CommandElements | Select-Object -Skip 1 | Where-Object { $_.Extent.EndOffset -lt $cursor }
    foreach ($word in $before | ForEach-Object { $_.Extent.Text }) {
      if ($flag) { $flag = '' }
      elseif ($word -like '-?*') { if ($table["$at $word"]) { $flag = $word } }
      elseif ($count -eq 0 -and $table["$at $word -"]) { $at = "$at $word" }
      else { $count++ }
    }
    $found = if ($flag) { $table["$at $flag"] } elseif ($typed -like '-*') { $table["$at -"] }
      elseif ($table["$at $count"]) { $table["$at $count"] } else { $table["$at ..."] }
    foreach ($item in $found | Where-Object { $_ -and -not $_.StartsWith(':') -and $_.StartsWith($typed) }) {
      $word, $help = $item -split ' ', 2
      [System.Management.Automation.CompletionResult]::new($word, $word, 'ParameterValue', $help)
    }
  }.GetNewClosure()
}`;
}

function armOf(places: string[], statement: string): string {
  return `    ${places.map(shellQuoted).join('|')}) ${statement} ;;`;
}
