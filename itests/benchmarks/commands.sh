# Every command through every interface, on inputs that no other benchmark uses. The script 'run' reads this file.

# Writes a folder for all the commands: study FOLDER TAXA SITES.
study() {
  simulated "$1" "$2" "$3" 3 "$(($2 < 100 ? 4 : 12))" 0.004 0.8
  { cat "$1/analysis.toml"; printf '%s\n' '[hypotheses]' "H0 = 'clade(t1 t2)'" "H1 = 'clade(t1 t3)'"; } | grep -v '^tree\|^calibrations' >"$1/free.toml"
  { cat "$1/analysis.toml"; echo "tips = 'tips.csv'"; } | sed 's/fossils.tsv/root.csv/' >"$1/tips.toml"
  printf '%s\n' clade,taxa,min,max root,,90,110 >"$1/root.csv"
  awk -F '\t' 'BEGIN { print "taxon,clade,min,max" } NR > 2 { print "f" NR ",\"" $2 "\"," 0.8 * $3 "," 0.9 * $3 }' "$1/fossils.tsv" >"$1/tips.csv"
  { cat "$1/alignment.nex"; echo 'begin mrbayes; lset nst=6 rates=gamma; mcmc; end;'; } >"$1/mrbayes.nex"
}

# One file for each of many genes: genes FOLDER TAXA GENES.
genes() {
  simulated "$1" "$2" $(($3 * 300)) 1 4
  mkdir "$1/genes"
  awk -v folder="$1/genes/" -v count="$3" '/^>/ { names[++n] = $0; next } { sequences[n] = sequences[n] $0 }
    END { for (gene = 0; gene < count; gene++) {
      for (i = 1; i <= n; i++) print names[i] "\n" substr(sequences[i], 300 * gene + 1, 300) >(folder gene ".fasta")
      close(folder gene ".fasta") } }' "$1/alignment.fasta"
  printf '%s\n' "alignment = 'genes/*.fasta'" "tree = 'times.nwk'" "calibrations = 'fossils.tsv'" >"$1/analysis.toml"
}

# The lines for the script 'interfaces': command_lines TAXA SITES OPTIONS, where the commands that sample get the options.
command_lines() {
  local data='alignment.nex times.nwk *.toml *.tsv *.csv' run='date/*.* date/*/*'
  cat <<END
: providers
: completion
: density 'mixture(2: B(1, 2), 1: L(1.5))' --at 1.5
: simulate --taxa $1 --sites $2 --seed 1 --out simulate
$data: init alignment.nex --tree times.nwk --out init
mrbayes.nex: import mrbayes.nex --out import
$data: check analysis.toml
alignment.nex lengths.nwk: likelihood --alignment alignment.nex --tree lengths.nwk --model 'HKY{4}+F+G4{0.8}'
$data: priors analysis.toml --seed 1 --out priors
$data: date analysis.toml $3 --out date
$data: infer free.toml $3 --out infer
$data: sensitivity analysis.toml --vary clock=strict $3 --out sensitivity
$data: crossvalidate analysis.toml $3 --out crossvalidate
$data: evidence analysis.toml $3 --out evidence
$data: topology free.toml $3 --out topology
$data: fossils tips.toml $3 --out fossils
$data: date analysis.toml --prior-only $3 --out date
$run: resume date ${3#--seed 1}
$run: report date
$run: calibrations date
$run fossils.tsv: checkpoints date --checkpoints fossils.tsv --out checkpoints
date/*.log: trace date/chain-1.log date/chain-2.log
date/*.trees: trees filter date/chain-1.trees date/chain-2.trees --where 'clade(t1 t2)'
date/*.trees: trees summarize date/chain-1.trees date/chain-2.trees --out summarize
END
}

# On the large study, the commands that sample are cut by their time limit, and so show how well it holds. ONLY is a pattern for the lines.
commands() {
  time_lines() { { grep -E "${ONLY:-.}" || true; } | "$here/interfaces" "$varve" "$1"; }
  study small 12 1500
  command_lines 12 1500 '--seed 1' | time_lines small
  study big 1500 6000
  command_lines 1500 6000 '--seed 1 --max-time 10s' | grep -v ': calibrations' | time_lines big
  genes many 20 2000
  echo 'genes/* times.nwk analysis.toml fossils.tsv: check analysis.toml' | time_lines many
}
