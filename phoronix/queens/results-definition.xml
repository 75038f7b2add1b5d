<?xml version="1.0"?>
<PhoronixTestSuite>
  <ResultsParser>
    <OutputTemplate>single: #_RESULT_#</OutputTemplate>
    <LineHint>single:</LineHint>
    <DivideResultBy>1000000</DivideResultBy>
    <ArgumentsDescription>One thread</ArgumentsDescription>
  </ResultsParser>
  <ResultsParser>
    <OutputTemplate>multi: #_RESULT_#</OutputTemplate>
    <LineHint>multi:</LineHint>
    <DivideResultBy>1000000</DivideResultBy>
    <ArgumentsDescription>All threads</ArgumentsDescription>
  </ResultsParser>
</PhoronixTestSuite>
