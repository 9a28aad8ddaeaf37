# Fossils as tips, beside MrBayes and beside node dating. The script 'run' reads this file.

# The lowest ESS among the root and the living taxa's clades of the last run, in some tree files after a burn-in.
living_ess() {
  local burnin=$1 file traces=()
  for file in "${@:2}"; do
    traces+=("$work/ages-${#traces[@]}.log")
    "$here/living-ages" "$work/run/ages.tsv" "$file" "$burnin" >"${traces[-1]}"
  done
  Rscript "$here/ess.R" "${traces[@]}"
}

# Runs a MrBayes file as it is, and Varve on its import.
beside_mrbayes() {
  local name=$1 seed speeds=() ours theirs
  mkdir "$name" && cp "$2" "$name/study.nex" && cd "$name"
  "$varve" import study.nex --out imported >/dev/null
  for seed in $(seq "$repeats"); do
    rm -rf "$work/run"
    measure "$varve" date imported/analysis.toml --seed "$seed" --out "$work/run"
    speeds+=("$(calc "$(living_ess 0 "$work"/run/chain-*.trees) / $cpu")")
  done
  ours=$(printf '%s\n' "${speeds[@]}" | median)
  measure mb study.nex
  theirs=$(calc "$(living_ess 0.1 study.nex.t) / $cpu")
  echo "$name: MrBayes $theirs ESS per CPU s, Varve $ours: $(calc "$ours / $theirs") times as fast"
  cd ..
}

bears() { beside_mrbayes bears "$data/bears/fossils-only/mrbayes.nex"; }

morphology() {
  beside_mrbayes total-evidence "$data/bears/total-evidence/mrbayes.nex"
  beside_mrbayes small-hymenoptera "$data/hymenoptera/small.nex"
}

hymenoptera() {
  "$varve" import "$data/hymenoptera/hymfossil.nex" --out hymenoptera >/dev/null
  rm -rf "$work/run"
  measure "$varve" date hymenoptera/analysis.toml --seed 1 --out "$work/run"
  echo "hymenoptera: $cpu CPU s, $memory MB"
}

attached() {
  local nodes
  mkdir attached && cd attached && "$here/fossil-record"
  measure_varve date nodes.toml
  nodes=$cpu
  measure_varve date tips.toml
  echo "attached: node dating $nodes CPU s, 500 fossils $cpu CPU s: $(calc "$cpu / $nodes") times the cost"
  cd ..
}
