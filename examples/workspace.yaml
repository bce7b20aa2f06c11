# satchel apply -f examples/workspace.yaml
workspace: shop

collections:
  engineering: {name: Engineering handbook}
  finance: {name: Contracts and prices}

workers:
  coder:
    skill: implement
    collections: [engineering]

repositories:
  shop: {main_branch: main}

workflows:
  default:
    repositories: [shop]

stations:
  implement:
    worker: coder
    instructions: Keep the public API as it is.
    autonomy: supervised
    grants:
      commits: true
      knowledge_search: true
      tools: [run_tests]

sources:
  token-rotation:
    kind: decision
    collection: engineering
    title: Refresh tokens are used once
    text: Each use of a refresh token revokes it and issues a new one.
