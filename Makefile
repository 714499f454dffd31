# make all    every system on the built-in sample, or on CORPUS=
#             with a TEST= that has no labels, a submission for each
# make test   all tests
# make bench  bronca against its peers, on CORPUS=, LABELS= and UNLABELLED=
# docs/stages.md describes the variables.

OUT ?= artifacts
CARGO ?= cargo
BINARIES := $(or $(CARGO_TARGET_DIR),target)/release

# $(call option,--flag,NAME) is the flag and the variable's value, if it has one. The value goes
# through the environment, so that the shell takes a file's name as it is.
option = $(if $($(2)),$(1) "$$$(2)")
export CORPUS LABELS TEST TEST_LABELS UNLABELLED VECTORS WORDS OUT SEED THREADS DEVICE

.PHONY: all build test bench

all: build
	@set -f; "$(BINARIES)/make-all" --binaries "$(BINARIES)" --lock-file Cargo.lock --out "$$OUT" \
		$(call option,--corpus,CORPUS) $(call option,--labels,LABELS) \
		$(call option,--test,TEST) $(call option,--test-labels,TEST_LABELS) \
		$(call option,--unlabelled,UNLABELLED) $(call option,--vectors,VECTORS) $(call option,--words,WORDS) \
		$(call option,--seed,SEED) $(call option,--threads,THREADS) $(call option,--device,DEVICE) \
		$(addprefix --recipe ,$(RECIPES)) $(addprefix --set ,$(SET)) -- $(INGEST)

build:
	@$(CARGO) build --release --locked --bins

test: build
	$(CARGO) test --release --locked

PEERS := target/peers

$(PEERS)/installed: bench/requirements.txt
	python3 -m venv $(PEERS)
	$(PEERS)/bin/pip install --quiet --requirement $<
	touch $@

bench: build $(PEERS)/installed
	$(PEERS)/bin/python bench/run.py $(call option,--corpus,CORPUS) $(call option,--labels,LABELS) \
		$(call option,--unlabelled,UNLABELLED) $(if $(JOBS),--jobs $(JOBS)) $(if $(ROUNDS),--rounds $(ROUNDS))
