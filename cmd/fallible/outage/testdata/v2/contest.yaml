name: Fixture
start: 2020-01-01 00:00 UTC
end: 2200-01-01 00:00 UTC
challenges:
  - name: liar
    target: mdnf:n=16,terms=2,width=3
    oracle: mmq:lies=1
    budget: 2000
    lessons: 2
    attempts: 2
    par: 50
  - name: sheet
    target: parity:n=40
    equivalence: false
    budget: 100
    lessons: 1
    par: 30
    weight: 2
    end: 2020-01-08 00:00 UTC
    scoring: {thrift: 40%, steepness: 2, counts: best, late: 3d, late_penalty: 10%, submissions_only: true}
  - {name: machine, target: 'mealy:states=5', budget: 5000, lessons: 1, par: 100}
freeze: 2021-01-01 00:00 UTC
