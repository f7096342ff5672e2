# Add to .gitlab-ci.yml. Set the variable CODEATLAS_PACKAGE to the tarball or git URL to install.
codeatlas-review:
  image: node:22
  interruptible: true
  rules:
    - if: $CI_PIPELINE_SOURCE == "merge_request_event"
  variables:
    # Churn and ownership need the history.
    GIT_DEPTH: '0'
  script:
    # Codeatlas is not on npm, so a bare name would install somebody else's package.
    - case "$CODEATLAS_PACKAGE" in http*://* | git+*://* | /*) ;; *) echo "Set CODEATLAS_PACKAGE to the URL or absolute path of Codeatlas"; exit 2 ;; esac
    # Outside the checkout, the change's own .npmrc has no say.
    - (cd / && npm install --global --install-links "$CODEATLAS_PACKAGE")
    # In a fork's pipeline, origin is the fork. The base must be that of the project that is merged into.
    - git fetch "$CI_SERVER_PROTOCOL://gitlab-ci-token:$CI_JOB_TOKEN@${CI_MERGE_REQUEST_PROJECT_URL#*://}.git" "+refs/heads/$CI_MERGE_REQUEST_TARGET_BRANCH_NAME:refs/codeatlas/base"
    # A report in the checkout would be part of the change that the next command reviews.
    - reports=$(mktemp -d)
    - codeatlas review-change refs/codeatlas/base --goal="$CI_MERGE_REQUEST_TITLE" --format sarif > "$reports/codeatlas-review.sarif" || [ $? -eq 1 ]
    - status=0; codeatlas review-change refs/codeatlas/base --goal="$CI_MERGE_REQUEST_TITLE" --format markdown > "$reports/codeatlas-review.md" || status=$?
    - cat "$reports/codeatlas-review.md"
    - mv "$reports"/* . && exit "$status"
  artifacts:
    when: always
    expose_as: Codeatlas review
    paths: [codeatlas-review.md, codeatlas-review.sarif]
