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

# Runs Varve on the import of a MrBayes file, and MrBayes on the file with a chain of so many million steps. MrBayes is not charged for the
# tenth that is its burn-in. LONG=1 gives it the file's own length.
beside_mrbayes() {
  local name=$1 steps=$(($3 * 1000000)) seed ess speeds=() ours theirs
  mkdir "$name" && cp "$2" "$name/study.nex" && cd "$name"
  "$varve" import study.nex --out imported >/dev/null
  for seed in $(seq "$repeats"); do
    rm -rf "$work/run"
    measure "$varve" date imported/analysis.toml --seed "$seed" --out "$work/run"
    ess=$(living_ess 0 "$work"/run/chain-*.trees)
    speeds+=("$(calc "$ess / $cpu")")
    echo "$name: Varve, seed $seed: ESS $ess in $cpu CPU s"
  done
  ours=$(printf '%s\n' "${speeds[@]}" | median)
  if [ -z "${LONG:-}" ]; then sed -i -E "/^mcmc /s/ngen=[0-9]+ samplefreq=[0-9]+/ngen=$steps samplefreq=$((steps / 5000))/" study.nex; fi
  sed -i '/^mcmc /i set seed=1 swapseed=1;' study.nex
  measure mb study.nex
  ess=$(living_ess 0.1 study.nex.t)
  theirs=$(calc "$ess / (0.9 * $cpu)")
  echo "$name: MrBayes: ESS $ess in $cpu CPU s"
  echo "$name: MrBayes $theirs ESS per CPU s, Varve $ours: $(calc "$ours / $theirs") times as fast"
  cd ..
}

bears() { beside_mrbayes bears "$data/bears/fossils-only/mrbayes.nex" 15; }

morphology() {
  beside_mrbayes total-evidence "$data/bears/total-evidence/mrbayes.nex" 8
  beside_mrbayes small-hymenoptera "$data/hymenoptera/small.nex" 3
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
