name: Fixture
start: 2020-01-01 00:00 UTC
end: 2200-01-01 00:00 UTC
challenges:
  - name: liar
    target: mdnf:n=16,terms=2,width=3
    oracle: mmq:lies=1
    counterexamples: maximal
    budget: 2000
    lessons: 2
    attempts: 2
    par: 50
