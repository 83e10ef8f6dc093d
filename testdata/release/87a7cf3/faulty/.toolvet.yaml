targets: [gemini]
server: shop
disable: [graph]
notes: false
complete: false
baseline: baseline.txt
fail-on: warning
budget: 8000
