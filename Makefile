# make [STUDY=path.yaml]   run a study and build its book
# make sc_weat.csv         make one table or figure (.svg, .png) again
# make test, test-slurm, bench, verify, extended, pdf, lab, env, accept: see the README

STUDY ?= studies/eicu-demo.yaml
export DEBIAS_CLR_STUDY = $(STUDY)
export JUPYTER_PREFER_ENV_PATH = 1
CONDA ?= $(shell command -v micromamba || command -v mamba || command -v conda)
PYTHON ?= python3
READY = .venv/.ready
COMMAND = .venv/bin/debias-clr

.PHONY: book env test test-slurm bench extended verify accept pdf lab always
.SUFFIXES:

book: $(READY)
	@$(COMMAND) run "$$DEBIAS_CLR_STUDY"

%.csv: $(READY) always
	@$(COMMAND) run "$$DEBIAS_CLR_STUDY" --only "$(@F)"
%.svg: $(READY) always
	@$(COMMAND) run "$$DEBIAS_CLR_STUDY" --only "$(@F)"
%.png: $(READY) always
	@$(COMMAND) run "$$DEBIAS_CLR_STUDY" --only "$(@F)"

extended verify accept pdf: $(READY)
	@$(COMMAND) $@ "$$DEBIAS_CLR_STUDY"

test: $(READY)
	env -u DEBIAS_CLR_STUDY .venv/bin/pytest

test-slurm: $(READY)
	env -u DEBIAS_CLR_STUDY profiles/one-node-slurm.sh .venv/bin/pytest tests/workflow/test_slurm.py

bench: $(READY)
	.venv/bin/python -m benchmarks.run $(PARTS)

lab: $(READY)
	DEBIAS_CLR_STUDY="$$(realpath "$$DEBIAS_CLR_STUDY")" .venv/bin/jupyter lab notebooks

env: $(READY)

# `GPU=1` replaces an environment that was made for the CPU.
.venv/.created: environment.yml $(if $(filter 1,$(GPU)),$(if $(wildcard .venv/.gpu),,always))
	rm -rf .venv
ifeq ($(CONDA),)
	$(PYTHON) -m venv .venv
else ifneq ($(filter 1,$(GPU))$(filter Darwin,$(shell uname)),)
	@# PyPI's torch brings CUDA on Linux. On macOS it has none to spare, and avoids a second OpenMP.
	"$(CONDA)" create --yes --quiet --prefix "$(CURDIR)/.venv" --override-channels -c conda-forge python=3.11 pip
else
	"$(CONDA)" env create --yes --quiet --prefix "$(CURDIR)/.venv" --file environment.yml
endif
	touch $@ $(if $(filter 1,$(GPU)),.venv/.gpu)

$(READY): .venv/.created pyproject.toml
	.venv/bin/python -m pip install --quiet --editable ".[dev]"
	touch $@
