# Topologies and marginal likelihoods, beside MrBayes. The script 'run' reads this file.

# Runs MrBayes with BEAGLE on a data set, with a seed and some commands. Its files are named after the seed.
measure_mrbayes() {
  local name=$1 seed=$2 model
  mkdir -p "$name" && cd "$name"
  if [ "$name" = ds1 ]; then
    awk '/^>/ { name[++n] = substr($1, 2); next } { row[n] = row[n] $1 }
      END { print "#NEXUS\nbegin data; dimensions ntax=" n " nchar=" length(row[1]) "; format datatype=dna gap=- missing=?; matrix"
        for (i = 1; i <= n; i++) print name[i], row[i]; print "; end;\nbegin mrbayes;" }' "$data/ds1/alignment.fasta" >"$seed.nex"
    model='lset nst=1; prset statefreqpr=fixed(equal);'
  else
    sed -e 's/begin sets;/begin mrbayes;/' -e '$d' "$data/beetles/alignment.nex" >"$seed.nex"
    model='partition all8 = 8: COI_1, COI_2, COI_3, H3_1, H3_2, H3_3, r16S, r18S; set partition=all8;
      lset applyto=(all) nst=mixed rates=invgamma; prset applyto=(all) ratepr=variable;
      unlink revmat=(all) statefreq=(all) shape=(all) pinvar=(all);'
  fi
  echo "set autoclose=yes nowarn=yes seed=$seed swapseed=$seed usebeagle=yes beagledevice=cpu beaglesse=yes beaglescaling=dynamic;
    $model prset applyto=(all) brlenspr=unconstrained:exp(10); $3 nruns=1 printfreq=10000000 mcmcdiagn=no; end;" >>"$seed.nex"
  measure mb "$seed.nex"
  cd ..
}

# The mean squared Monte Carlo error of the doubtful clades' frequencies in some tree files, by one estimator for all.
squared_split_error() {
  rm -rf "$work/summary"
  "$varve" trees summarize "$@" --out "$work/summary" >/dev/null 2>&1
  awk -F '\t' 'NR > 1 && $1 > 0.05 && $1 < 0.95 { sum += $2 * $2; n++ } END { print sum / n }' "$work/summary/clades.tsv"
}

# A squared error falls in proportion to the time, so their product compares programs at any one error.
splits() {
  local name=$1 seed theirs=0 their_error error ratios=()
  for seed in 1 2; do
    measure_mrbayes "$name" "$seed" "mcmc $2"
    theirs=$(calc "$theirs + $cpu")
  done
  their_error=$(squared_split_error "$name"/[12].nex.t --burnin 0.1)
  echo "$name splits: MrBayes $(calc "sqrt($their_error)") in $theirs CPU s"
  for seed in $(seq "$repeats"); do
    rm -rf "$work/run"
    measure "$varve" infer "$data/$name/analysis.toml" --seed "$seed" --out "$work/run"
    error=$(squared_split_error "$work"/run/chain-*.trees)
    echo "$name splits: Varve $(calc "sqrt($error)") in $cpu CPU s, $memory MB"
    ratios+=("$(calc "$their_error * $theirs / ($error * $cpu)")")
  done
  echo "$name splits: $(printf '%s\n' "${ratios[@]}" | median) times as fast"
}

beetles() { splits beetles 'ngen=300000 samplefreq=100 nchains=2'; }
ds1() { splits ds1 'ngen=750000 samplefreq=200 nchains=4'; }

# Errors are distances from the published figure, so that they include any bias. Medians forgive MrBayes its worst runs, and
# Varve is never credited with less than the error that it states.
evidence() {
  local seed value error theirs=() ours=() published=-7108.42
  for seed in $(seq 5); do
    measure_mrbayes ds1 "$seed" 'ss ngen=1000000 samplefreq=50 nchains=1 nsteps=50 alpha=0.4'
    value=$(awk '/Marginal likelihood \(ln\)/ { found = 1 } found && $1 == 1 { print $2; exit }' "$work/output")
    echo "ds1 evidence: MrBayes $value in $cpu CPU s"
    theirs+=("$(calc "($value - $published) ^ 2 * $cpu")")
  done
  for seed in $(seq "$repeats"); do
    rm -rf "$work/run"
    measure "$varve" evidence "$data/ds1/analysis.toml" --seed "$seed" --out "$work/run"
    read -r value error < <(awk -F '\t' 'NR == 2 { print $2, $3 }' "$work/run/evidence.tsv")
    echo "ds1 evidence: Varve $value ± $error in $cpu CPU s"
    ours+=("$(calc "(($value - $published) ^ 2 > $error ^ 2 ? ($value - $published) ^ 2 : $error ^ 2) * $cpu")")
  done
  echo "ds1 evidence: $(calc "$(printf '%s\n' "${theirs[@]}" | median) / $(printf '%s\n' "${ours[@]}" | median)") times as fast"
}

# The hardest sample of its size: no two trees are alike, and every node has an annotation.
samples() {
  awk 'function branch(duration) { return sprintf("[&rate=%.12f]:%.15f", rand(), duration) }
  BEGIN {
    srand(1); print "#NEXUS\nbegin trees;"
    for (tree = 0; tree < 100000; tree++) {
      for (n = 1; n <= 100; n++) { text[n] = "t" n; age[n] = 0 }
      now = 0
      for (n = 100; n > 1; n--) {
        now += rand() / n; a = 1 + int(rand() * n); b = 1 + (a + int(rand() * (n - 1))) % n
        text[a] = "(" text[a] branch(now - age[a]) "," text[b] branch(now - age[b]) ")"
        age[a] = now; text[b] = text[n]; age[b] = age[n]
      }
      print "tree t" tree " = [&R] " text[1] ";"
    }
    print "end;" }' >big.trees
  measure "$varve" trees filter big.trees --where 'clade(t1 t2)' --burnin 0
  echo "100,000 trees of 100 taxa, filter: $wall s, $memory MB"
  for method in mcc ccd majority; do
    measure "$varve" trees summarize big.trees --burnin 0 --method $method
    echo "100,000 trees of 100 taxa, $method: $wall s, $memory MB"
  done
}
