<?xml version="1.0"?>
<PhoronixTestSuite>
  <TestInformation>
    <Title>Queens</Title>
    <AppVersion>bitmask-13-v1</AppVersion>
    <Description>This runs the score of queens, which counts the solutions of the N-queens problem. Each thread searches the whole tree of a board of 13 again and again, in the widest vectors of the CPU, and checks every result.</Description>
    <ResultScale>Million Nodes Per Second</ResultScale>
    <Proportion>HIB</Proportion>
    <Executable>queens</Executable>
    <TimesToRun>3</TimesToRun>
  </TestInformation>
  <TestProfile>
    <Version>1.0.0</Version>
    <SupportedPlatforms>Linux</SupportedPlatforms>
    <SoftwareType>Benchmark</SoftwareType>
    <TestType>Processor</TestType>
    <License>Free</License>
    <Status>Unverified</Status>
    <Maintainer>The developers of queens</Maintainer>
  </TestProfile>
</PhoronixTestSuite>
