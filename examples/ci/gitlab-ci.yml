# Compiles the suites in tests/ once, runs the plan in four shards, and merges their results.
# Save it as .gitlab-ci.yml, and set the CI variable BURUNNER_IMAGE to an image built from the Dockerfile beside this file.
stages: [compile, test, report]

default:
  image:
    name: $BURUNNER_IMAGE
    entrypoint: [""]

compile:
  stage: compile
  script:
    - burunner check tests --frozen
    - burunner compile tests -o plan.json
  artifacts:
    paths: [plan.json]

test:
  stage: test
  parallel: 4
  script:
    - burunner run plan.json --frozen --shard "$CI_NODE_INDEX/$CI_NODE_TOTAL" --parallel 2 --junit junit.xml
  artifacts:
    when: always
    paths: [allure-results]
    reports:
      junit: junit.xml

# GitLab unpacks the artifacts of all four shards into one folder, which merges them.
report:
  stage: report
  image: node:22
  when: always
  script:
    - npx --yes allure@3 generate allure-results --output allure-report
  artifacts:
    paths: [allure-report]
