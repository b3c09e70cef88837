# A study: which judge can be trusted to score your copy? Paths are relative to this file.
name: ${name}

data:
  # Your drafts: text, and if you have them row_id, format, band, source, author, value, group
  # and reference. CSV, TSV, xlsx, Parquet or JSON Lines. To keep your own column names:
  # {path: emails.xlsx, columns: {text: Subject}}
  archive: ${archive}
  # Files in the folders labels/, adjudications/ and corrections/ are read without being named.
  labels: labels.csv                # row_id, rater, criterion, label
  adjudications: adjudications.csv  # row_id, criterion, label, adjudicator, reason
  # outcomes: outcomes.csv          # campaign, row_id, impressions, clicks

# These criteria are a start. Put them in your editors' words before anyone labels.
rubric:
  clarity:
    question: Can a reader tell on one reading what is offered or reported?
    decision: Whether the draft goes back to its writer.
    kind: checkable                 # or subjective
    anchors:
      pass: Plain words, and the subject is evident.
      borderline: A pun or clipped phrase whose subject is still evident; counts as pass.
      fail: Jargon, tangled grammar, or no way to tell the subject.
    floor: 0.80                     # the least share on which a judge must match your raters
    # scale: [fail, pass]           # worst to best
    # essential: true               # thinly justified passes go to an editor's weekly review
  specificity:
    question: Does it name a concrete thing, number or benefit?
    decision: Whether the draft goes on to an editor.
    kind: checkable
    anchors:
      pass: At least one detail that a rival could not claim word for word.
      borderline: Names only the kind of product; counts as fail.
      fail: Generalities only.
    floor: 0.80
  length_ok:                        # a rule: computed in code, never asked of a model
    decision: Whether the draft fits its slot.
    max_width: {default: 90}        # by format, such as {ad: 30, seo: 65, default: 90}

prompt:
  instructions: You review marketing copy for an editorial team.
  # voice_guide: voice.md
  # runs: 3                         # how often each draft is asked, to see if the judge wavers

candidates:
  baseline: {classifier: ngrams}    # free; it learns from your labels
  # large:
  #   model: anthropic/MODEL-NAME     # any LiteLLM name
  #   api_key_env: ANTHROPIC_API_KEY  # the name of a variable, never the key
  #   price: {input: 3, output: 15}   # dollars per million tokens
  # local:
  #   model: ollama_chat/MODEL-NAME
  #   api_base: http://127.0.0.1:11434
  #   price: {input: 0, output: 0}

# Drawn once, at the first run: fill the archive before that.
holdout: {share: 0.2, cap: 300}

selection:
  # Say why these floors are enough for the decisions above, before you see any result.
  rationale: Starter floors, not yet fitted to what a wrong score costs us.
  monthly_rows: 50000

budget: {round: 25, scoring: 250}   # dollars: per round of validation, per month of scoring
