format: 1
entry: disclosure
findings:
- 10166b4915-1
- ff429ae801-1
- de91404238-1
reason: As in the original study, the plan and its results came in one commit, so history cannot show which was first.
