"""Speed benchmarks on simulated studies, against a stand-in endpoint on 127.0.0.1."""
