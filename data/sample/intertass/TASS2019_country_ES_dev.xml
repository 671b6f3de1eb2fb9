<?xml version="1.0" encoding="UTF-8"?>
<tweets>
	<tweet>
		<tweetid>200000000000000045</tweetid>
		<user>1045</user>
		<content>Preciosa la exposición, id a verla #Arte</content>
		<date>Tue Aug 23 12:45:00 +0000 2016</date>
		<lang>es</lang>
		<sentiment>
			<polarity><value>P</value></polarity>
		</sentiment>
	</tweet>
	<tweet>
		<tweetid>200000000000000046</tweetid>
		<user>1046</user>
		<content>Me encanta mi barrio en primavera</content>
		<date>Tue Aug 23 12:46:00 +0000 2016</date>
		<lang>es</lang>
		<sentiment>
			<polarity><value>P</value></polarity>
		</sentiment>
	</tweet>
	<tweet>
		<tweetid>200000000000000047</tweetid>
		<user>1047</user>
		<content>El paquete pesa 2 kg y sale el lunes</content>
		<date>Tue Aug 23 12:47:00 +0000 2016</date>
		<lang>es</lang>
		<sentiment>
			<polarity><value>NONE</value></polarity>
		</sentiment>
	</tweet>
	<tweet>
		<tweetid>200000000000000048</tweetid>
		<user>1048</user>
		<content>Echo tanto de menos a mi perro</content>
		<date>Tue Aug 23 12:48:00 +0000 2016</date>
		<lang>es</lang>
		<sentiment>
			<polarity><value>N</value></polarity>
		</sentiment>
	</tweet>
	<tweet>
		<tweetid>200000000000000049</tweetid>
		<user>1049</user>
		<content>Los vecinos de obras un domingo, qué suplicio</content>
		<date>Tue Aug 23 12:49:00 +0000 2016</date>
		<lang>es</lang>
		<sentiment>
			<polarity><value>N</value></polarity>
		</sentiment>
	</tweet>
	<tweet>
		<tweetid>200000000000000050</tweetid>
		<user>1050</user>
		<content>Me gusta el otoño, lo que no me gusta es que anochezca tan pronto</content>
		<date>Tue Aug 23 12:50:00 +0000 2016</date>
		<lang>es</lang>
		<sentiment>
			<polarity><value>NEU</value></polarity>
		</sentiment>
	</tweet>
	<tweet>
		<tweetid>200000000000000051</tweetid>
		<user>1051</user>
		<content>Mañana a las 9:00 se publica la lista</content>
		<date>Tue Aug 23 12:51:00 +0000 2016</date>
		<lang>es</lang>
		<sentiment>
			<polarity><value>NONE</value></polarity>
		</sentiment>
	</tweet>
	<tweet>
		<tweetid>200000000000000052</tweetid>
		<user>1052</user>
		<content>El final de temporada tiene cosas geniales y cosas absurdas</content>
		<date>Tue Aug 23 12:52:00 +0000 2016</date>
		<lang>es</lang>
		<sentiment>
			<polarity><value>NEU</value></polarity>
		</sentiment>
	</tweet>
	<tweet>
		<tweetid>200000000000000053</tweetid>
		<user>1053</user>
		<content>@cris_ejemplo enhorabuena, te lo mereces muchísimo</content>
		<date>Tue Aug 23 12:53:00 +0000 2016</date>
		<lang>es</lang>
		<sentiment>
			<polarity><value>P</value></polarity>
		</sentiment>
	</tweet>
	<tweet>
		<tweetid>200000000000000054</tweetid>
		<user>1054</user>
		<content>Huele a bizcocho en toda la casa, felicidad</content>
		<date>Tue Aug 23 12:54:00 +0000 2016</date>
		<lang>es</lang>
		<sentiment>
			<polarity><value>P</value></polarity>
		</sentiment>
	</tweet>
	<tweet>
		<tweetid>200000000000000055</tweetid>
		<user>1055</user>
		<content>@tienda_ejemplo tercer pedido que me llega roto, fatal</content>
		<date>Tue Aug 23 12:55:00 +0000 2016</date>
		<lang>es</lang>
		<sentiment>
			<polarity><value>N</value></polarity>
		</sentiment>
	</tweet>
	<tweet>
		<tweetid>200000000000000056</tweetid>
		<user>1056</user>
		<content>Otra vez el tren con 40 minutos de retraso, estoy harto</content>
		<date>Tue Aug 23 12:56:00 +0000 2016</date>
		<lang>es</lang>
		<sentiment>
			<polarity><value>N</value></polarity>
		</sentiment>
	</tweet>
	<tweet>
		<tweetid>200000000000000057</tweetid>
		<user>1057</user>
		<content>Alguien de aquí estudia farmacia?</content>
		<date>Tue Aug 23 12:57:00 +0000 2016</date>
		<lang>es</lang>
		<sentiment>
			<polarity><value>NONE</value></polarity>
		</sentiment>
	</tweet>
	<tweet>
		<tweetid>200000000000000058</tweetid>
		<user>1058</user>
		<content>El curso empieza el 3 de octubre en el aula 2</content>
		<date>Tue Aug 23 12:58:00 +0000 2016</date>
		<lang>es</lang>
		<sentiment>
			<polarity><value>NONE</value></polarity>
		</sentiment>
	</tweet>
	<tweet>
		<tweetid>200000000000000059</tweetid>
		<user>1059</user>
		<content>Es caro, aunque tampoco está mal</content>
		<date>Tue Aug 23 12:59:00 +0000 2016</date>
		<lang>es</lang>
		<sentiment>
			<polarity><value>NEU</value></polarity>
		</sentiment>
	</tweet>
	<tweet>
		<tweetid>200000000000000060</tweetid>
		<user>1060</user>
		<content>Agotado pero satisfecho, aunque mañana lo pagaré</content>
		<date>Tue Aug 23 12:00:00 +0000 2016</date>
		<lang>es</lang>
		<sentiment>
			<polarity><value>NEU</value></polarity>
		</sentiment>
	</tweet>
</tweets>
