apiVersion: game.kruise.io/v1
kind: GameServer
metadata: {name: sample, annotations: {expected: InProgress}}
status: {currentState: Creating}
