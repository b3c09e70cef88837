name: example
notice: >-
  Example data: the drafts are model-written, the gold labels model-labelled and the clicks
  simulated. The SmolLM2 models' labels are from real, recorded runs.
data:
  archive: archive.csv
  labels: labels.csv
  adjudications: adjudications.csv
  outcomes: outcomes.csv
rubric:
  clarity:
    question: Can a reader tell on one reading what is offered or reported?
    decision: Whether the draft goes back to its writer.
    kind: checkable
    anchors:
      pass: Plain words, and the subject is evident.
      borderline: A pun or clipped phrase whose subject is still evident; counts as pass.
      fail: Jargon, tangled grammar, or no way to tell the subject.
    floor: 0.75
    weight: 30
  specificity:
    question: Does it give a concrete number, name, date or feature?
    decision: Whether the draft goes on to an editor.
    kind: checkable
    anchors:
      pass: At least one detail that a rival could not claim word for word.
      borderline: Names only the kind of product; counts as fail.
      fail: Generalities only.
    floor: 0.75
    weight: 30
  curiosity:
    question: Does it give the reader a reason to want the next line?
    decision: Whether the draft is considered for the lead slot.
    kind: subjective
    anchors:
      pass: A surprise, tension or open question about a real subject.
      borderline: Useful news with nothing left to find out; counts as fail.
      fail: Flat, or empty teasing.
    floor: 0.7
    weight: 15
  supported_claims:
    question: Is every factual claim in it backed by the reference?
    decision: Whether the draft may be published without a legal check.
    kind: checkable
    anchors:
      pass: Each claim is in the reference, or it makes none.
      borderline: Rounds or stretches a fact in its own favour; counts as fail.
      fail: A figure, superlative or promise that the reference lacks or contradicts.
    floor: 0.85
    weight: 25
    essential: true
  length_ok:
    decision: Whether the draft fits its slot.
    max_width: {ad: 30, seo: 65, default: 90}
    min_width: {seo: 55}
    max_per_group: {ad: 15}
prompt:
  instructions: You review marketing headlines, subject lines and ads.
candidates:
  ngrams: {classifier: ngrams}
  # Each was run three times, on a local CPU whose time is not counted.
  smollm2-135m:
    recorded: smollm2-135m.csv
    version: SmolLM2-135M-Instruct, Q8_0, llama-server b9222
    family: smollm2
    price: {input: 0, output: 0}
  smollm2-360m:
    recorded: smollm2-360m.csv
    version: SmolLM2-360M-Instruct, Q8_0, llama-server b9222
    family: smollm2
    price: {input: 0, output: 0}
  smollm2-1.7b:
    recorded: smollm2-1.7b.csv
    version: SmolLM2-1.7B-Instruct, Q8_0, llama-server b9222
    family: smollm2
    price: {input: 0, output: 0}
holdout: {share: 0.15, tiebreak: 60}
selection:
  rationale: >-
    An unsupported claim costs most, so its floor is highest. Curiosity is a matter of taste, so its
    floor is lowest.
