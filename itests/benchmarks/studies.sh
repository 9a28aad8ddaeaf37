# Other people's studies beside the first release, and patchy simulated ones. The script 'run' reads this file.

# Times one run to the default stopping rule, or to a limit in CPU seconds, and sets cpu and verdict.
timed_run() {
  rm -rf "$work/run"
  measure bash -c 'ulimit -t "$0"; "$@" || [[ $? =~ ^(3|137)$ ]]' "${4:-unlimited}" "$1" date "$2" --seed "$3" --threads 1 --out "$work/run"
  verdict=$(grep -q '^Converged' "$work/output" && echo converged || echo 'not converged')
}

# The first release gets RELEASED_REPEATS seeds. Once it has taken RELEASED_LIMIT times as long it is stopped, and the ratio is a lower bound.
beside_released() {
  local seed cpus=() theirs=() now
  for seed in $(seq "$repeats"); do
    timed_run "$varve" "$data/$1" "$seed"
    echo "$1, seed $seed: $verdict in $cpu CPU s, $memory MB${2:+; $("$here/distance" "$work/run/ages.tsv" "$data/$2")}"
    cpus+=("$cpu")
  done
  now=$(printf '%s\n' "${cpus[@]}" | median)
  if [ "${RELEASED_LIMIT:-20}" != 0 ]; then
    build_released
    for seed in $(seq "${RELEASED_REPEATS:-$repeats}"); do
      timed_run "$earlier" "$data/$1" "$seed" "$(awk "BEGIN { print int(${RELEASED_LIMIT:-20} * $now) }")"
      echo "$1, seed $seed: the first release $verdict in $cpu CPU s"
      theirs+=("$cpu")
    done
    echo "$1: the first release takes $(calc "$(printf '%s\n' "${theirs[@]}" | median) / $now") times the median of $now CPU s"
  fi
}

primates() {
  beside_released primates-330/multiplicative.ctl primates-330/expected-multiplicative.tsv
  RELEASED_LIMIT=0 beside_released primates-330/conditional.ctl
}

luca() { beside_released luca/exact.ctl luca/expected-lognormal.tsv; }
mammals() { beside_released mammals/mcmctree.ctl mammals/expected-mcmctree.tsv; }
tetrapods() { beside_released tetrapods/free.toml; }

# Ten genes of 500 sites on short branches. Each taxon has one gene for certain, and lacks 60% of them on average.
patchy() {
  simulated "$1" "$2" 5000 1 20 0.001 0.3
  awk -v folder="$1" 'BEGIN { srand(1) }
    tolower($1) == "matrix" { inside = 1; next } /;/ { inside = 0 }
    inside && NF == 2 {
      sure = int(rand() * 10)
      for (gene = 0; gene < 10; gene++)
        if (gene == sure || rand() < 1 / 3) print ">" $1 "\n" substr($2, 500 * gene + 1, 500) >(folder "/gene" gene ".fasta")
    }' "$1/alignment.nex"
  printf '%s\n' "alignment = 'gene*.fasta'" "calibrations = 'fossils.tsv'" "model.partitions = 'files'" >"$1/free.toml"
  { cat "$1/free.toml"; echo "tree = 'times.nwk'"; } >"$1/analysis.toml"
}

sparse() {
  patchy sparse 5000
  timed_run "$varve" sparse/analysis.toml 1 3600
  echo "5,000 taxa, 60% of the genes missing: $verdict in $cpu CPU s, $memory MB; $(coverage sparse)"
}

inferred() {
  patchy inferred 300
  timed_run "$varve" inferred/free.toml 1 1800
  echo "300 taxa, 60% of the genes missing, topology inferred: $verdict in $cpu CPU s, $memory MB"
}

# The proteins of luca under one matrix, a profile mixture and its site profiles: the cost, and how the ages move.
mixtures() {
  local model base seed cpus peak
  for model in LG+G4 LG+C60+G4+PMSF LG+C60+G4; do
    cpus=() peak=0
    for seed in $(seq "$repeats"); do
      rm -rf "$work/run"
      measure "$varve" date "$data/luca/exact.ctl" --set "substitution=$model" --threads 1 --seed "$seed" --out "$work/run"
      echo "luca, $model: $cpu CPU s. $(grep '^Converged' "$work/output")"
      cpus+=("$cpu") peak=$((memory > peak ? memory : peak))
    done
    cpu=$(printf '%s\n' "${cpus[@]}" | median)
    [ "$model" != LG+G4 ] || { base=$cpu && cp "$work/run/ages.tsv" plain.tsv; }
    echo "luca, $model: a median of $cpu CPU s, $(calc "$cpu / $base") times that of LG+G4; $peak MB"
    grep '^clock_rate' "$work/run/parameters.tsv" | cut -f 1-3
    awk -F '\t' 'FNR == 1 { for (i = 1; i <= NF; i++) at[$i] = i; next }
      FILENAME == ARGV[1] { mean[$at["taxa"]] = $at["mean"]; sd[$at["taxa"]] = $at["sd"]; next }
      { n++; ratio += $at["mean"] / mean[$at["taxa"]]; z = ($at["mean"] - mean[$at["taxa"]]) / sd[$at["taxa"]]; far += z * z > 1
        if (z * z > worst * worst) { worst = z; from = mean[$at["taxa"]]; to = $at["mean"] }
        if (FNR <= 3) old = old sprintf("  %s: %.3f\n", $at["clade"], $at["mean"]) }
      END { printf "  its ages are %.3f times theirs on average. %d of %d move by over one posterior SD, the farthest by %.2f, from %.3f to %.3f\n%s",
        ratio / n, far, n, worst, from, to, old }' \
      plain.tsv "$work/run/ages.tsv"
  done
}

# One likelihood of luca under a profile mixture. IQ-TREE's is its user time from the start of its fit to its first likelihood, where it is stopped.
profiles() {
  local luca=$data/luca model='LG+C20+G4{0.8}' output peer line begun=0 theirs=0 ours
  # After C20, IQ-TREE 2.0.7 passes over a shape in braces.
  exec {output}< <(exec iqtree2 -s "$luca/alignment.phy" -te "$luca/unrooted.treefile" -m LG+C20+G4 -a 0.8 -blfix -keep-ident -nt 1 -pre peer -redo)
  peer=$!
  while read -r line <&$output; do
    case $line in
      'Estimate model parameters'*) begun=$(cut -d ' ' -f 14 /proc/$peer/stat) ;;
      *'Initial log-likelihood'*) theirs=$(calc "($(cut -d ' ' -f 14 /proc/$peer/stat) - $begun) / $(getconf CLK_TCK)") && break ;;
    esac
  done
  kill $peer
  exec {output}<&-
  echo "luca, $model: IQ-TREE's log likelihood is ${line##* }. Varve's:"
  "$varve" likelihood --alignment "$luca/alignment.phy" --tree "$luca/unrooted.treefile" --model "$model"
  ours=$(jvm '' org.varve.likelihood.vector.KernelTimes luca:C20:l | awk '$1 == "luca" { print $4 / 1e6 }')
  echo "One takes IQ-TREE $theirs CPU s, and Varve $ours: $(calc "$theirs / $ours") times as fast"
}
